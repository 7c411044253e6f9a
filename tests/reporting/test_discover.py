import random
from pathlib import Path

import pytest

import domainlens
from domainlens import DomainLensWarning, InputError
from domainlens.labels.domains_file import read_domains

SUBJECTS = {
    "parcel": ["arrived late", "was delivered damaged", "went missing", "was left outside"],
    "password": ["is rejected at login", "cannot be reset", "has expired", "locked my login"],
    "invoice": ["has the wrong amount", "was charged twice", "lacks the tax", "is too high"],
}
WHEN = ["today", "again", "on Monday", "this week"]
TEXTS = [f"The {one} {what} {when}." for one in SUBJECTS for what in SUBJECTS[one] for when in WHEN]


def subjects_named(domains):
    return sorted(one for name in domains for one in SUBJECTS if one in name.lower())


@pytest.fixture
def discover(command):
    def run(*flags, texts=TEXTS):
        Path("tickets.csv").write_text("\n".join(["text", *texts]), encoding="utf-8")
        return command("discover", "tickets.csv", "--output", "found.yaml", *flags)

    return run


def test_categories_are_named_from_the_text_whatever_its_order():
    found = domainlens.discover(TEXTS, 3)
    assert subjects_named(found) == sorted(SUBJECTS)
    mixed = random.Random(0).sample([*TEXTS, *TEXTS[:9], "", "N/A"], len(TEXTS) + 11)
    assert list(domainlens.discover(mixed, 3).items()) == list(found.items())
    report = domainlens.report(TEXTS, found)
    assert [one["documents"] for one in report["domains"].values()] == [16, 16, 16]


def test_reviews_of_several_subjects_are_read_by_sentence():
    found = domainlens.discover(Path(__file__).parents[2] / "examples/cafe.csv")
    described = [f"{name}, {definition}".lower() for name, definition in found.items()]
    homes = [[word in one for one in described].index(True) for word in ("coffee", "staff", "cost")]
    assert len(set(homes)) == 3


@pytest.mark.parametrize("count", [1, 2, 9])
def test_count_is_how_many_there_are(count):
    assert len(domainlens.discover(TEXTS, count)) == count


def test_only_what_the_users_categories_miss_is_added():
    own = {"shipping": "Parcels and their delivery.", "billing": "Invoices, charges and tax."}
    found = domainlens.discover(TEXTS, 1, domains=own)
    assert list(found.items())[:2] == list(own.items())
    assert subjects_named(found) == ["password"]


def test_the_file_opens_whatever_the_texts_hold(discover):
    texts = [text.replace(" ", " \x7f\x9f#: ", 1) for text in TEXTS]
    assert discover("--count", 3, texts=texts).status == 0
    assert subjects_named(read_domains("found.yaml")) == sorted(SUBJECTS)
    written = Path("found.yaml").read_text(encoding="utf-8")
    assert written.count("# Found in 16 of the 48 texts read.\n# - The") == 3


def test_an_edited_file_is_not_replaced(discover):
    assert discover().status == discover("--count", 2).status == 0
    edited = Path("found.yaml").read_text(encoding="utf-8") + "refunds: Money back.\n"
    Path("found.yaml").write_text(edited, encoding="utf-8")
    assert "would be lost" in discover().error
    assert Path("found.yaml").read_text(encoding="utf-8") == edited


def test_too_few_texts_are_refused(discover):
    assert "there are only 5. Add more" in discover(texts=TEXTS[:5] * 9).error
    assert "there are only 0" in discover(texts=["No comment"] * 30).error
    assert "--count of 16 at most" in discover("--count", 40).error
    assert not Path("found.yaml").exists()
    with pytest.raises(InputError, match="whole number"):
        domainlens.discover(TEXTS, 0)


def test_another_language_is_pointed_out():
    texts = [f"Das Paket ist nicht mit der Post gekommen, Woche {at}." for at in range(30)]
    with pytest.warns(DomainLensWarning, match="detnet-multilingual"):
        domainlens.discover(texts, 1)


def test_a_report_points_to_it_only_where_news_topics_fit_badly(cafe):
    report = domainlens.report(TEXTS)
    assert "domainlens discover" in report["advice"]
    assert "domainlens discover" in report.page()
    news = ["Doctors treated the infection in hospital.", "The striker scored and won the match."]
    assert domainlens.report(news)["advice"] is cafe["advice"] is None
