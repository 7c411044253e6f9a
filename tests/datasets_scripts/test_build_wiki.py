import bz2
import gzip
import json
import threading
import tracemalloc
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest
from corpus_fixtures import build, card, dump_xml, every_row, refusal, write

from domainlens_cli.main import run

PAGES = {
    "Kategorie:Law": "[[Kategorie:Courts]] [[Kategorie:Everything]]",  # A cycle.
    "Kategorie:Courts": "[[Kategorie:Law]]",
    "Kategorie:High courts": "[[category: courts |sort key]]",
    "Kategorie:Tribunals": "#REDIRECT [[:Kategorie:Courts]]",
    "Kategorie:Benches": "{{Category redirect|Tribunals}}",
    "Kategorie:Law stubs": "__HIDDENCAT__ [[Kategorie:Law]]",
    "Kategorie:Law to check": "{{wartung}} [[Kategorie:Law]]",
    "Vorlage:Wartung": "<includeonly>__HIDDENCAT__</includeonly>",
    "Statute": "A '''statute''' is [[law]].\n== Uses ==\nIt binds. [[Kategorie:Law]]",
    "Judge": "A judge rules. [[Kategorie:Courts]]",
    "Senate": "It hears appeals. [[Kategorie:High_courts]]",
    "Jury": "A jury decides. [[Kategorie:Benches]]",
    "Coroner": "A coroner inquires. [[Kategorie:Law]] [[Kategorie:Health]]",
    "Flu": "Flu is a disease. [[Kategorie:Health]] <!-- [[Kategorie:Law]] --> [[:Kategorie:Law]]",
    "Stub": "Too short. [[Kategorie:Law stubs]] [[Kategorie:Law to check]]",
    "Justice": "#REDIRECT [[Judge]] [[Kategorie:Law]]",
    "Moon": "The moon orbits. [[Kategorie:Everything]]",
    "Witness": "A witness speaks. [[Kategorie:Everything]] [[Kategorie:Law]]",
}
DOMAINS = "law: {categories: [Kategorie:Law]}\nhealth:\ngeneral: {categories: Everything}"
LABELS = {
    **{title: ["law"] for title in ("Statute", "Judge", "Senate", "Jury", "Witness")},
    "Coroner": ["law", "health"],
    "Flu": ["health"],
    "Moon": ["general"],
}
MANY = {
    f"{name} {n}": f"The {name} text number {n}. More on {name}. [[Kategorie:{name}]]"
    for name in ("Law", "Health")
    for n in range(30)
}


def wiki(folder, pages=PAGES, domains=DOMAINS, pack=bytes):
    dump = write(folder / "dump.xml", pack(dump_xml(pages)))
    return "wiki", dump, "--domains", write(folder / "domains.yaml", domains)


def labels(splits):
    return {row["title"]: row["labels"] for row in every_row(splits)}


@pytest.mark.parametrize("pack", [bytes, bz2.compress, gzip.compress])
def test_the_walk_handles_cycles_redirects_and_hidden_categories(tmp_path, pack):
    splits = build(tmp_path / "out", *wiki(tmp_path, pack=pack))
    assert labels(splits) == LABELS
    [row] = [row for row in every_row(splits) if row["title"] == "Statute"]
    assert (row["lead"], row["text"]) == ("A statute is law.", "A statute is law.\n\nIt binds.")


def test_the_depth_limit(tmp_path):
    found = labels(build(tmp_path / "out", *wiki(tmp_path), "--depth", 1))
    assert found.keys() == LABELS.keys() - {"Senate"}

    assert "Senate" in labels(build(tmp_path / "deep", *wiki(tmp_path), "--depth", 2))


def test_general_does_not_pass_through_another_domains_categories(tmp_path):
    domains = "law:\ngeneral: {categories: [Everything, Courts]}"
    found = labels(build(tmp_path / "out", *wiki(tmp_path, domains=domains), "--depth", 1))
    assert [title for title in found if "general" in found[title]] == ["Moon"]


def test_general_without_categories_is_every_other_article(tmp_path):
    found = labels(build(tmp_path / "out", *wiki(tmp_path, domains="[law, health, general]")))
    assert found == LABELS | {"Stub": ["general"]}


@pytest.mark.parametrize(
    ("language", "prefix", "names"),
    [
        ("en", "Category", "Business Politics Health Law Fashion Military Science"),
        ("zh", "分类", "商業 政治 健康 法律 生活方式 军事 历史"),
    ],
)
def test_english_and_chinese_need_no_domains_file(tmp_path, language, prefix, names):
    pages = {name: f"On {name}. [[{prefix}:{name}]]" for name in names.split()}
    dump = write(tmp_path / "dump.xml", dump_xml(pages, language))
    found = labels(build(tmp_path / "out", "wiki", dump))
    expected = ["business", "government", "health", "law", "lifestyle", "military", "general"]
    assert [found[name] for name in pages] == [[name] for name in expected]


def test_general_may_decline_its_shipped_roots(tmp_path):
    pages = {"Judge": "A judge. [[Category:Law]]", "Moon": "The moon."}
    dump = write(tmp_path / "dump.xml", dump_xml(pages, "en"))
    domains = write(tmp_path / "domains.yaml", "law:\ngeneral: {categories: []}")
    found = labels(build(tmp_path / "out", "wiki", dump, "--domains", domains))
    assert found == {"Judge": ["law"], "Moon": ["general"]}


def test_samples_are_capped_seeded_and_keep_their_splits(tmp_path):
    arguments = wiki(tmp_path, MANY, "[law, health]")
    whole = build(tmp_path / "whole", *arguments)
    first, again, other = (
        build(tmp_path / name, *arguments, "--cap", 8, "--seed", seed)
        for name, seed in [("a", 0), ("b", 0), ("c", 1)]
    )
    assert list(whole) == ["train", "validation", "test"]
    assert len(every_row(whole)) == len(labels(whole)) == 60
    assert first == again != other
    assert sorted(labels(first).values()) == [["health"]] * 8 + [["law"]] * 8
    assert all(row in whole[split] for split, rows in other.items() for row in rows)


def test_copies_and_empty_articles_are_left_out_and_counted(tmp_path, capsys):
    pages = PAGES | {"Copy": PAGES["Judge"], "Box": "{{Infobox}} [[Kategorie:Law]]"}
    assert labels(build(tmp_path / "out", *wiki(tmp_path, pages))) == LABELS
    assert "1 articles left out for having no prose" in capsys.readouterr().err
    assert list(card(tmp_path / "out")["domainlens"]["notes"].values()) == [1, 1]


def test_a_dump_at_a_url(tmp_path, capsys):
    class Quiet(SimpleHTTPRequestHandler):
        def log_message(self, *_):
            pass

    _, _, *domains = wiki(tmp_path, pack=bz2.compress)
    with HTTPServer(("127.0.0.1", 0), partial(Quiet, directory=tmp_path)) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}"
        try:
            assert labels(build(tmp_path / "out", "wiki", f"{url}/dump.xml", *domains)) == LABELS
            line = refusal(capsys, tmp_path / "no", "wiki", f"{url}/gone.xml", *domains)
        finally:
            server.shutdown()
    assert f"{url}/gone.xml could not be downloaded: HTTP Error 404" in line


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"pack": lambda xml: xml[:-30]}, "dump.xml is cut short or is not XML: "),
        ({"pack": lambda xml: xml[:-12]}, "line 23"),
        ({"pack": lambda xml: bz2.compress(xml)[:-20]}, "cut short or damaged near byte"),
        ({"pack": lambda xml: b""}, "line 1"),
        ({"pack": lambda xml: b"<html><p/></html>"}, "is not a MediaWiki dump"),
        ({"pack": lambda xml: xml.replace(b">10</id", b">x</id")}, "page 10 ('Judge')"),
        ({"domains": "law: {categories: [Corts]}"}, "root of 'law'. Near names: 'Courts'"),
        ({"domains": "law: {category: [Law]}"}, "domains.yaml: 'law' has the key 'category'"),
        ({"domains": "law: {categories: {a: b}}"}, "must be a list of names"),
        ({"pages": PAGES | {"Kategorie:Void": ""}, "domains": "[void]"}, "no articles for 'void'"),
    ],
)
def test_bad_input(tmp_path, capsys, change, message):
    assert message in refusal(capsys, tmp_path / "out", *wiki(tmp_path, **change))


def test_another_language_needs_a_domains_file(tmp_path, capsys):
    assert "--domains" in refusal(capsys, tmp_path / "out", *wiki(tmp_path)[:2])


def test_a_dump_becomes_a_detector_in_two_commands(tmp_path, capsys):
    build(tmp_path / "corpus", *wiki(tmp_path, MANY, "[law, health]"))
    sizes = ["hidden_size=16", "embedding_size=16", "intermediate_size=16"]
    settings = [f"--set={one}" for one in (*sizes, "word_layers=1", "sentence_layers=1")]
    train = ["train", "detector", str(tmp_path / "corpus"), "--output", str(tmp_path / "model")]
    assert run([*train, "--preset", "paper-2h", "--epochs", "1", *settings]) == 0
    text = write(tmp_path / "text.txt", "The Law text.")
    capsys.readouterr()
    assert run(["detect", str(text), "--model", str(tmp_path / "model"), "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["scores"].keys() == {"law", "health"}


def test_memory_does_not_grow_with_the_text(tmp_path):
    pages = {f"Page {n}": f"{n} {'word ' * 4000} [[Kategorie:Law]]" for n in range(1000)}
    arguments = wiki(tmp_path, pages, "[law]")
    build(tmp_path / "warm", *arguments, "--cap", 1)  # Imports are not the build's memory.
    tracemalloc.start()
    try:
        build(tmp_path / "out", *arguments, "--cap", 3)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < (tmp_path / "dump.xml").stat().st_size / 5


def test_a_dump_in_parts_gives_the_same_corpus(tmp_path, capsys):
    command, whole, *domains = wiki(tmp_path)
    pages = list(PAGES.items())
    parts = [
        write(tmp_path / f"{at}.xml", dump_xml(dict(pages[at : at + 6]), first_id=at + 1))
        for at in range(0, len(pages), 6)
    ]
    expected = build(tmp_path / "whole", command, whole, *domains)
    assert build(tmp_path / "parts", command, *parts, *domains) == expected
    foreign = write(tmp_path / "fr.xml", dump_xml(PAGES, "fr"))
    assert "one wiki" in refusal(capsys, tmp_path / "out", command, *parts, foreign, *domains)
