import gzip
import hashlib
import json

import pytest
from corpus_fixtures import build, card, every_row, refusal, write

from domainlens.labels.references import SummaryRows

SENTENCES = ["Rain fell all day.", "The mayor quit on Monday.", "Shops stayed open."]
TEXT, SUMMARY = " ".join(SENTENCES), "The mayor quit."
STORY = "\n\n".join([*SENTENCES, "@highlight", "The mayor quit", "@highlight", "Rain fell"])


def record(url, **fields):
    return {"url": url, "title": "Mayor", "text": TEXT, "summary": SUMMARY} | fields


def test_multisum_finds_the_publication_in_the_url(tmp_path):
    sources = {
        "http://money.cnn.com:80/a": "cnn",
        "HTTPS://WWW.NYTimes.com/time.com": "nytimes",
        "http://web.archive.org/web/2009id_/http://www.nydailynews.com:80/a": "nydailynews",
        "https://web.archive.org/web/2009/www.guardian.co.uk/a": "guardian",
        "time.com/a": "time",
        "http://www.lifetime.com/a": None,
        "http://cnn.com.example/a": None,
    }
    path = write(tmp_path / "dev.jsonl", [record(url) for url in sources])
    splits = build(tmp_path / "out", "multisum", path)
    assert {row["id"]: row["source"] for row in every_row(splits)} == {
        url: source for url, source in sources.items() if source
    }
    assert {name: len(rows) for name, rows in splits.items()} == {
        "validation": 2,
        "validation_unseen": 3,
    }


def test_multisum_rows_reach_the_trainer(tmp_path):
    rows = [record("http://cnn.com/a", title="A\ud800"), record("http://cnn.com/b", summary=None)]
    write(tmp_path / "in/train.jsonl.gz", gzip.compress("\n".join(map(json.dumps, rows)).encode()))
    write(tmp_path / "in/test.jsonl", [record("http://cnn.com/c"), record("http://cnn.com/c")])
    [row] = build(tmp_path / "out", "multisum", tmp_path / "in")["train"]
    assert row["oracle"] == [1]
    assert (row["coverage"], row["density"], row["compression"]) == (1, (9 + 1) / 4, 15 / 4)
    assert sum(card(tmp_path / "out")["domainlens"]["notes"].values()) == 3
    expected = {"sentences": SENTENCES, "summary": SUMMARY, "source": "cnn"}
    assert list(SummaryRows(tmp_path / "out")) == [expected]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ('{"url": "http://cnn.com/b", "te', "a.jsonl, line 2: The line is not valid JSON"),
        ('{"url": "http://cnn.com/b", "text": "A."}', "a.jsonl, line 2 has no 'summary'"),
        (json.dumps(record("none")), "a.jsonl, line 2 has the url 'none'"),
        (json.dumps(record("http://cnn.com/b", text=[])), "a.jsonl, line 2 has a value of type"),
    ],
)
def test_a_malformed_record(tmp_path, capsys, line, message):
    path = write(tmp_path / "a.jsonl", json.dumps(record("http://cnn.com/a")) + "\n" + line)
    assert message in refusal(capsys, tmp_path / "out", "multisum", path)


def test_stories_take_their_source_from_their_folder(tmp_path):
    write(tmp_path / "in/cnn/stories/a.story", STORY.replace("\n", "\r\n"))
    write(tmp_path / "in/dailymail/stories/b.story", STORY)
    write(tmp_path / "in/cnn/stories/c.story", "@highlight\n\nNo article")
    rows = every_row(build(tmp_path / "out", "cnndm", tmp_path / "in"))
    assert [(row["id"], row["source"]) for row in rows] == [("a", "cnn"), ("b", "dailymail")]
    for row in rows:
        assert (row["sentences"], row["summary"]) == (SENTENCES, "The mayor quit\nRain fell")
        assert row["oracle"] == [0, 1]


def test_url_lists_give_the_split_and_the_source(tmp_path, capsys):
    urls = {
        "train": "http://web.archive.org/web/2015id_/http://www.dailymail.co.uk/cnn",
        "val": "http://web.archive.org/web/2015id_/http://edition.cnn.com:80/a",
    }
    for split, url in urls.items():
        write(tmp_path / f"urls/all_{split}.txt", url + "\n")
        write(tmp_path / f"in/{hashlib.sha1(url.encode()).hexdigest()}.story", STORY)
    # As in See et al.'s folder, which lists each URL again under its publisher.
    write(tmp_path / "urls/dailymail_wayback_training_urls.txt", urls["train"] + "\n")
    write(tmp_path / "urls/readme", "The all_ files join the others.\n")
    write(tmp_path / "in/other.story", STORY)
    splits = build(tmp_path / "out", "cnndm", tmp_path / "in", "--url-lists", tmp_path / "urls")
    sources = {split: [row["source"] for row in rows] for split, rows in splits.items()}
    assert sources == {"train": ["dailymail"], "validation": ["cnn"]}
    assert "1 left out for being in no URL list" in capsys.readouterr().err


def test_a_url_list_among_the_inputs_is_refused(tmp_path, command):
    write(tmp_path / "in/a.story", STORY)
    for split in ("train", "val"):
        write(tmp_path / f"all_{split}.txt", "http://cnn.com/a\n")
    lists = ["--url-lists", "all_train.txt", "all_val.txt"]
    assert "before each list" in command("build", "cnndm", "in", *lists, "--output", "out").error


def test_files_may_share_ids_and_shared_texts_are_counted(tmp_path, capsys):
    tables = {"train": [TEXT, f"First. {TEXT}"], "test": [f"Other. {TEXT}", "", TEXT]}
    for split, texts in tables.items():
        rows = [{"id": at, "article": one, "highlights": "One ."} for at, one in enumerate(texts)]
        write(tmp_path / f"in/{split}.json", json.dumps(rows))
    splits = build(tmp_path / "out", "cnndm", tmp_path / "in")
    assert [row["id"] for row in splits["test"]] == ["0", "2"]
    assert "1 with a text that the input also has in another split" in capsys.readouterr().err


@pytest.mark.parametrize("on_hub", [False, True])
def test_the_hubs_columns_and_a_guessed_source(tmp_path, capsys, monkeypatch, on_hub):
    rows = [
        {"id": "a", "article": f"LONDON (CNN) -- {TEXT}", "highlights": "One .\nTwo ."},
        {"id": "b", "article": TEXT, "highlights": "One ."},
    ]
    hub = {("owner/news", "3.0.0"): {"test": rows}}
    monkeypatch.setattr(
        "domainlens.datasets_scripts.cnndm.load_dataset", lambda *key, streaming: hub[key]
    )
    data = "owner/news" if on_hub else write(tmp_path / "test-00000-of-00001.jsonl", rows)
    found = build(tmp_path / "out", "cnndm", data)["test"]
    assert [row["source"] for row in found] == ["cnn", "dailymail"]
    assert found[0]["summary"] == "One .\nTwo ."
    assert "2 with a source guessed" in capsys.readouterr().err


def test_a_story_without_highlights(tmp_path, capsys):
    story = write(tmp_path / "a.story", TEXT)
    assert "a.story has no @highlight" in refusal(capsys, tmp_path / "out", "cnndm", story)
