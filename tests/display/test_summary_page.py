"""`summarize --html`, in a real browser."""

from pathlib import Path

import pytest
from looking import HOSTILE, PHONE, current, fits_the_width, focused, unfold, worst_contrast
from toys import BUSINESS, HEALTH, LAW, MIXED, STORY

pytestmark = pytest.mark.slow

SCHOOLS = "Schools in the town will reopen on Thursday if the roads are clear."


def lines(page):
    return page.locator("li span:visible").all_text_contents()


def test_a_summary_is_marked_in_place(visit, summarize):
    page = visit(text := f"{STORY}\n{HOSTILE}", "summarize")
    chosen = [sentence["text"] for sentence in summarize(text)["sentences"]]
    page.locator("li button").last.click()
    assert page.text_content(".text") == text
    assert page.locator("mark").all_text_contents() == lines(page) == chosen
    assert current(page) == chosen[-1]
    assert page.evaluate("window.hacked") is None


def test_an_answer_opens_at_its_place_in_a_long_document(visit):
    text = "\n\n".join([*[BUSINESS] * 4100, STORY, *[HEALTH] * 50])
    page = visit(text, "summarize", "--query", "When will schools reopen?")
    page.set_viewport_size(PHONE)
    assert page.text_content(".asked") == "Question: When will schools reopen?"
    assert lines(page)[0] == SCHOOLS
    assert not page.is_visible(".caution")
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    assert current(page) == SCHOOLS
    assert fits_the_width(page)
    unfold(page)
    assert page.text_content(".text") == text
    page.keyboard.press("Escape")
    assert focused(page).startswith(SCHOOLS)


def test_what_only_comes_nearest_is_not_shown_as_an_answer(visit):
    page = visit(HEALTH, "summarize", "--query", query := f"What is the price? {HOSTILE}")
    assert query in page.text_content(".asked")
    assert (page.text_content(".caution"), lines(page)) == ("No clear answer was found.", [])
    page.get_by_text("Show what comes nearest").click()
    page.locator("li button").click()
    assert page.get_attribute("[aria-current]", "data-tag") == "only the nearest"
    page.emulate_media(color_scheme="dark")
    assert worst_contrast(page) >= 4.5


def test_texts_that_answer_stand_apart_from_the_others(visit):
    rows = f'text\n"{LAW}"\n"{SCHOOLS}"\n"{HEALTH}"\n'
    page = visit(rows, "summarize", "--query", "When will schools reopen?", name="rows.csv")
    assert "found in 1 of 3 texts" in page.text_content(".caution")
    assert lines(page) == [SCHOOLS]
    assert page.locator("h2:visible").all_text_contents() == ["rows.csv, row 3"]


def test_a_category_is_named_and_a_doubt_is_not_a_denial(visit):
    page = visit(MIXED, "summarize", "--domain", "law")
    assert (page.text_content(".asked"), lines(page)) == ("Category: law", [LAW])
    assert not page.is_visible(".caution")
    Path("domains.yaml").write_text("[astronomy]")
    page = visit(MIXED, "summarize", "--domains", "domains.yaml")
    assert page.text_content(".asked") == "Category: astronomy"
    assert page.text_content(".caution").startswith("Unsure:")
    page.locator("li button").first.click()
    assert page.get_attribute("[aria-current]", "data-tag") == "may belong"


def test_a_summary_of_many_texts_opens_each_source(visit):
    rows = f'text\n"{HEALTH} {BUSINESS}"\n"{LAW}"\n'
    page = visit(rows, "summarize", "--together", "--sentences", "3", name="rows.csv")
    assert len(lines(page)) > 1
    for at, line in enumerate(lines(page)):
        page.locator("li button").nth(at).click()
        assert current(page) == line
        source = page.text_content("article:has([aria-current]) h2")
        assert source == page.locator("cite").nth(at).text_content()
        assert source == f"rows.csv, row {3 if line == LAW else 2}"
        page.get_by_role("button", name="Close").click()
