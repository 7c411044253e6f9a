"""The app from end to end: the real command, in a real browser."""

import io
import re
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from openpyxl import load_workbook
from playwright.sync_api import expect
from toys import HEALTH, LAW

import domainlens

pytestmark = pytest.mark.slow

CAFE = Path(__file__).parents[2] / "examples/cafe.csv"
CATEGORIES = "food: Dishes and cakes.\ndrinks\nservice: Waiters and staff.\nprice\natmosphere"
TUESDAY = "We came on a Tuesday with my sister."
# The command, in a process that reports and stops every connection that it tries to make.
OFFLINE = """
import sys
from domainlens_cli.main import main

def stop(event, arguments):
    if event in ("socket.connect", "socket.getaddrinfo", "socket.gethostbyname"):
        print(event, arguments, file=sys.stderr)
        raise OSError(event)

sys.addaudithook(stop)
main()
"""
expect.set_options(timeout=60_000)


@pytest.fixture(scope="module")
def address():
    command = [sys.executable, "-c", OFFLINE, "app", "--port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            yield re.fullmatch(r"Open (\S+), .*\n", server.stderr.readline())[1]
        finally:
            server.terminate()
        assert server.stderr.read() == ""


@pytest.fixture
def visit(browser, address):
    """Opens the app as a new visitor, and fails if the page asks anybody else for anything."""
    requests, faults, pages = [], [], []

    def open_page():
        pages.append(page := browser.new_page())
        page.set_default_timeout(60_000)
        page.on("request", lambda request: requests.append(request.url))
        page.on("pageerror", faults.append)
        page.goto(address)
        return page

    yield open_page
    for page in pages:
        page.close()
    assert [url for url in requests if not url.startswith((address, "data:", "blob:"))] == []
    assert not faults


def press(page, button, tab=None):
    if tab:
        page.get_by_role("tab", name=tab).click()
    page.get_by_role("button", name=button).click()


def frame(page, title):
    return page.frame_locator(f'iframe[title="{title}"]')


def correct(page, phrase, answer):
    page.get_by_role("tab", name="Correct").click()
    page.get_by_label("Find other sentences").fill(phrase)
    page.keyboard.press("Enter")
    expect(page.get_by_test_id("cell-1-0")).to_have_count(0)
    page.get_by_test_id("cell-0-2").last.dblclick()
    page.keyboard.press("ControlOrMeta+A")
    page.keyboard.type(answer)
    press(page, "Refit")


def download(page, kind):
    with page.expect_download() as started:
        press(page, f"Download the {kind}", "Download")
    return io.BytesIO(Path(started.value.path()).read_bytes())


def test_upload_look_correct_refit_summarize_and_download(visit, tmp_path):
    page = visit()
    page.set_input_files("input[type=file]", CAFE)
    expect(page.get_by_label("Uploaded")).to_have_value("cafe.csv")
    page.get_by_label("Categories").fill(CATEGORIES)
    page.get_by_label("Compare by").click()
    page.get_by_role("option", name="month").click()
    press(page, "Make the report")
    report = frame(page, "The report")
    expect(report.get_by_role("heading", name="By month")).to_be_visible()
    report.locator(".chart button", has_text="drinks").click()
    expect(report.locator("mark", has_text="Best flat white coffee")).to_be_visible()
    page.get_by_role("tab", name="Highlights").click()
    expect(frame(page, "The texts").locator("article")).to_have_count(48)

    correct(page, "tuesday", "<b>mood</b>")
    expect(page.get_by_text("row 1: '<b>mood</b>' is not a domain")).to_be_visible()
    correct(page, "tuesday", "atmosphere")
    report.locator(".chart button", has_text="atmosphere").click()
    expect(report.locator("mark", has_text=TUESDAY)).to_be_visible()

    page.get_by_role("tab", name="Summarize").click()
    page.get_by_label("A question").fill("A category replaces this.")
    page.get_by_label("Or a category").click()
    page.get_by_role("option", name="drinks").click()
    press(page, "Write the summary")
    expect(page.get_by_label("Summary")).to_have_value(re.compile(r"(coffee|tea|wine).*\[\d+\]"))

    assert load_workbook(download(page, "workbook"))["Rows"].max_row == 49
    zipfile.ZipFile(download(page, "model")).extractall(tmp_path)
    assert domainlens.pipeline(model=tmp_path / "model")(TUESDAY)["labels"] == ["atmosphere"]


def test_visitors_have_their_own_texts(visit):
    pages = {HEALTH: visit(), LAW: visit()}
    for text, page in pages.items():
        press(page, "Download the model", "Download")
        expect(page.get_by_text("Make a report first.").last).to_be_visible()
        page.get_by_role("tab", name="Texts").click()
        page.get_by_label("Or paste text").fill(text)
        press(page, "Make the report")
        expect(frame(page, "The report").locator("li")).to_contain_text(text)
    for text, page in pages.items():
        assert load_workbook(download(page, "workbook"))["Rows"]["B2"].value == text


def test_a_wrong_file_gets_the_commands_message_without_the_servers_folder(visit):
    page = visit()
    file = {"name": "a.csv", "mimeType": "text/csv", "buffer": f'id,note\n1,"{LAW}"'.encode()}
    page.set_input_files("input[type=file]", file)
    expect(page.get_by_text(re.compile(r"^a\.csv.* has no column 'text'"))).to_be_visible()
    page.get_by_label("Text column").fill("note")
    press(page, "Make the report")
    expect(frame(page, "The report").locator("cite")).to_have_text("1")
