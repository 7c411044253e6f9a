"""The pages, in a real browser."""

import json
from pathlib import Path

import pytest
from toys import HEALTH, LAW, MIXED, STORY

import domainlens

pytestmark = pytest.mark.slow

HOSTILE = "The court saw <script>window.hacked = 1</script> and {{ 7 * 7 }} in <b>bold</b>."


@pytest.fixture
def visit(browser, command):
    page, outside = browser.new_page(), []
    page.on(
        "request", lambda request: request.url.startswith("file:") or outside.append(request.url)
    )
    page.on("pageerror", outside.append)

    def open_page(text, *arguments):
        if isinstance(text, domainlens.Report):
            text.save("page.html")
        else:
            Path("note.txt").write_text(text, encoding="utf-8")
            assert command(*arguments, "note.txt", "--html", "page.html").status == 0
        page.goto(Path("page.html").resolve().as_uri())
        return page

    yield open_page
    page.close()
    assert not outside


def shaded(page):
    script = """spans => spans
        .filter(span => getComputedStyle(span).backgroundColor !== "rgba(0, 0, 0, 0)")
        .map(span => span.textContent)"""
    return page.eval_on_selector_all(".sentence", script)


def test_the_legend_filters_by_domain(visit):
    page = visit(MIXED, "detect")
    assert page.text_content(".text") == MIXED
    assert len(shaded(page)) == 4
    page.get_by_role("button", name="law").click()
    assert shaded(page) == [LAW]
    assert "judge" in page.locator(".word[data-domain]").all_text_contents()
    assert "antibiotics" not in page.locator(".word[data-domain]").all_text_contents()
    page.get_by_role("button", name="health").press("Enter")
    assert shaded(page) == [HEALTH]
    page.get_by_role("button", name="all domains").click()
    assert len(shaded(page)) == 4


def test_domains_can_be_told_apart_without_colour(visit):
    page = visit(f"{HEALTH} {LAW}", "detect")
    tags = page.eval_on_selector_all(
        ".sentence", "spans => spans.map(span => getComputedStyle(span, '::before').content)"
    )
    assert tags == ['"health"', '"law"']
    style = "word => getComputedStyle(word).textDecorationStyle"
    lines = {
        page.get_by_text(word, exact=True).evaluate(style) for word in ("antibiotics", "judge")
    }
    assert len(lines) == 2


def test_text_and_domain_names_stay_text(visit):
    name = '"><script>window.hacked = 1</script></style>{{ x }}'
    Path("domains.json").write_text(json.dumps([name]))
    page = visit(HOSTILE, "detect", "--domains", "domains.json", "--threshold", "-1")
    assert page.text_content(".text") == HOSTILE
    assert page.text_content("button b") == name
    assert page.evaluate("window.hacked") is None


def test_a_summary_is_marked_in_place(visit, summarize):
    text = f"{STORY}\n{HOSTILE}"
    page = visit(text, "summarize")
    chosen = [sentence["text"] for sentence in summarize(text)["sentences"]]
    assert page.text_content(".text") == text
    assert (
        page.locator("mark").all_text_contents() == page.locator("li").all_text_contents() == chosen
    )
    page.locator("li a").last.click()
    assert page.text_content("mark:target") == chosen[-1]
    assert page.evaluate("window.hacked") is None


def test_answers_are_numbered_best_first_and_a_miss_is_said(visit):
    query = f"What is closed in Varn? {HOSTILE}"
    assert visit(LAW, "summarize", "--query", "What is the price?").is_visible(".unanswered")
    assert query in visit(STORY, "summarize", "--query", query).text_content("body")
    page = visit(STORY, "summarize", "--query", "When will schools reopen?")
    assert page.locator("li").first.text_content() == page.text_content("[data-number='1']")
    assert "Thursday" in page.locator("li").first.text_content()
    assert not page.is_visible(".unanswered")


def test_segments_are_headed_by_their_labels(visit):
    page = visit(f"{HEALTH} " * 4 + "\n\n" + f"{LAW} " * 4, "detect", "--segments")
    assert page.locator(".segment").all_text_contents() == ["health", "law"]


def test_a_reports_figures_lead_to_their_texts(visit):
    examples = Path(__file__).parents[2] / "examples"
    report = domainlens.report(examples / "cafe.csv", examples / "aspects.yaml", by="month")
    page, first = visit(report), next(iter(report["domains"]))
    page.set_viewport_size({"width": 360, "height": 640})
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    for figure, counts in ((".chart button", report), ("td button", report["groups"]["April"])):
        page.locator(figure).first.click()
        assert page.locator("article").count() == counts["domains"][first]["documents"]
        page.get_by_role("button", name="Close").click()
    page.locator("li button").nth(1).click()
    assert page.text_content("[aria-current]") == report["domains"][first]["summary"][1]["text"]
    page.select_option("#topic", "")
    page.fill("#search", "SCONES")
    assert page.locator("mark").all_text_contents() == ["The scones were warm and buttery."]


def test_a_report_marks_the_phrase_of_the_chosen_category(visit):
    text = "The pizza was delicious, but the waiter was rude."
    report = domainlens.report([text, ""], {"food": "Pizza and pasta.", "service": "Waiters."})
    page = visit(report)
    for name, word in {"food": "pizza", "service": "waiter"}.items():
        page.locator(".chart button", has_text=name).click()
        assert word in page.text_content("mark")
        assert len(page.text_content("mark")) < 30
        assert page.text_content(".text") == text
        page.get_by_role("button", name="Close").click()
    page.locator(".chart button", has_text="no category").click()
    assert page.text_content("#found") == "0 texts."


def test_a_report_shows_text_as_text_and_folds_a_long_one(visit):
    name, long = "</script><!--<script>", " ".join([*["Bananas are 😀 yellow."] * 20, LAW])
    rows = [{"id": name, "shop": name, "text": HOSTILE}, {"text": long}]
    page = visit(domainlens.report(rows, {name: "Courts and judges."}, by="shop"))
    page.locator(".chart button").first.click()
    assert page.locator("mark").all_text_contents() == [HOSTILE, LAW]
    assert page.text_content("article .note") == " · ".join([name] * 3)
    page.locator(".skipped").click()
    assert page.locator(".text").all_text_contents() == [HOSTILE, long]
    assert page.evaluate("window.hacked") is None


def test_a_sentence_on_two_subjects_has_each_phrase_coloured(visit):
    text = "The soup was cold, but the band played well."
    Path("domains.yaml").write_text("[food, music]")
    page = visit(text, "detect", "--domains", "domains.yaml")
    assert page.text_content(".text") == text
    coloured = page.locator(".phrase[data-domain]")
    assert coloured.all_text_contents() == ["The soup was cold,", "but the band played well."]
    page.get_by_role("button", name="music").click()
    assert coloured.all_text_contents() == ["but the band played well."]
