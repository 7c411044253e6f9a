"""The endpoints and the guard, called within this process."""

import json
import re
import socket
from pathlib import Path

import pytest
from starlette.testclient import TestClient
from toys import HEALTH, LAW, MIXED, STORY

from domainlens.app.guard import UPLOAD_BYTES, Guard
from domainlens.app.server import application

ROOT = Path(__file__).parents[2]


@pytest.fixture(scope="module")
def app():
    return application(None)


@pytest.fixture
def client(app, tmp_path, monkeypatch):
    monkeypatch.setenv("GRADIO_TEMP_DIR", str(tmp_path / "uploads"))
    return TestClient(Guard(app, None, is_private=True), "http://localhost")


def test_the_endpoints_give_the_pipelines_results(client, detect, summarize):
    def post(name, **body):
        return client.post(f"/api/{name}", json=body).json()

    assert post("detect", text=MIXED) == detect(MIXED)
    assert [one["labels"] for one in post("detect", texts=[HEALTH, LAW])] == [["health"], ["law"]]
    assert post("summarize", text=STORY, num_sentences=2) == summarize(STORY, num_sentences=2)
    assert post("summarize", texts=[HEALTH, LAW], domain="law")["summary_text"] == LAW


def test_the_curl_examples_work(client):
    page = (ROOT / "docs/app.md").read_text(encoding="utf-8")
    examples = re.findall(r"^curl \S+(/api/\w+) --json '(.*)'", page, re.MULTILINE)
    detected, summary = (client.post(path, content=body).json() for path, body in examples)
    assert detected["labels"] == ["food"]
    assert summary["summary_text"] == "Ferries run on Friday."


@pytest.mark.parametrize(
    ("body", "said"),
    [
        ("not JSON", "The body: Invalid JSON"),
        ("{}", "Give either 'text' or 'texts'."),
        ('{"text": "Hi.", "model": "folder"}', "model: Extra inputs are not permitted"),
        ('{"text": "Hi.", "domains": "aspects.yaml"}', "domains: Input should be a valid"),
        ('{"text": "Hi.", "level": "page"}', "level"),
    ],
)
def test_a_mistake_is_answered_with_its_message(client, body, said):
    response = client.post("/api/detect", content=body)
    assert response.status_code == 400
    assert said in response.json()["error"]


def test_a_file_on_the_server_cannot_be_named(client, tmp_path):
    (secret := tmp_path / "secret.txt").write_text(LAW)
    assert client.post("/api/detect", json={"text": str(secret)}).json()["sentences"][0][
        "text"
    ] == str(secret)
    for path in (secret, tmp_path / "uploads/a/../../secret.txt", "secret.txt"):
        file = {"path": str(path), "meta": {"_type": "gradio.FileData"}}
        event = {"fn_index": 0, "session_hash": "a", "data": [None, [file]]}
        assert client.post("/gradio_api/queue/join", json=event).status_code == 400


def test_an_upload_has_no_address(app, client):
    [path] = client.post("/gradio_api/upload", files={"files": ("a.txt", LAW)}).json()
    try:
        assert TestClient(app).get(f"/gradio_api/file={path}").text == LAW  # Without the guard.
        assert client.get(f"/gradio_api/file={path}").status_code == 404
    finally:
        Path(path).unlink()


def test_a_request_has_a_limit(client):
    body = json.dumps({"text": " " * (UPLOAD_BYTES + 2**17)})
    assert "25 MB" in client.post("/api/detect", content=body).json()["error"]
    assert client.post("/api/detect", content=iter([b"{}"])).status_code == 411


@pytest.mark.parametrize("headers", [{"host": "other.test"}, {"sec-fetch-site": "cross-site"}])
def test_another_site_cannot_use_a_visitors_browser(client, headers):
    assert client.post("/api/detect", json={"text": LAW}, headers=headers).status_code == 403


def test_a_password_covers_the_page_and_the_endpoints(app):
    client = TestClient(Guard(app, "sésame", is_private=False))
    for auth, status in [(None, 401), (("me", "sesame"), 401), (("me", "sésame"), 200)]:
        assert client.get("/", auth=auth).status_code == status
        assert client.post("/api/detect", json={"text": LAW}, auth=auth).status_code == status


def test_another_host_needs_a_password_or_the_flag_that_the_space_gives(command, monkeypatch):
    def refuse(address, **_):
        raise OSError(0, f"Asked for {address}")

    monkeypatch.setattr(socket, "create_server", refuse)
    assert "--no-password" in command("app", "--host", "0.0.0.0").error
    assert "('127.0.0.1', 7860). Choose another" in command("app").error
    space = json.loads((ROOT / "examples/space/Dockerfile").read_text().split("CMD")[1])
    assert "Asked for ('0.0.0.0', 7860)" in command(*space[1:]).error
