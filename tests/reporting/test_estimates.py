import re
from collections import Counter
from pathlib import Path

import numpy as np
import pytest
from openpyxl import load_workbook

import domainlens
from domainlens.labels.corrections import read_corrections
from domainlens.processing.document import Document
from domainlens.reporting.changes import changes
from domainlens.reporting.estimates import Estimator
from domainlens.reporting.sampling import draw_sample

pytestmark = pytest.mark.filterwarnings("ignore:Nothing is labelled")

DOMAINS = ["food", "queues", "parking"]
# The name "queues" draws the texts about waiters, which are in no category.
KINDS = {
    "The pizza and the soup were tasty": (["food"], 120),
    "We waited in a long line for the waiter": ([], 60),
    "The car park was full": (["parking"], 20),
}
TRUTH = {
    f"{kind} on visit {at}.": one for kind, (one, count) in KINDS.items() for at in range(count)
}
ROWS = [{"text": text, "shop": "ab"[at % 2]} for at, text in enumerate(TRUTH)]


def answered(rows):
    return [row | {"correct": TRUTH[row["text"]] or "-"} for row in rows]


def checked(texts, sheet):
    documents = [Document.from_sentences([text]) for text in texts]
    return len(draw_sample(documents, read_corrections(sheet, DOMAINS)).checked)


@pytest.fixture(scope="module")
def before():
    return domainlens.report(ROWS, DOMAINS, by="shop")


@pytest.fixture(scope="module")
def after(before):
    return domainlens.report(ROWS, DOMAINS, by="shop", corrections=answered(before.review(50)))


def test_checked_rows_correct_the_shares_overall_and_in_groups(before, after):
    assert before["domains"]["queues"]["documents"] > 40
    assert (after["checked"], after["more_to_check"]) == (50, 40)
    for counts in (after, *after["groups"].values()):
        parts = counts["domains"] | {"": counts["other"]}
        for name, true in {"food": 0.6, "queues": 0, "parking": 0.1, "": 0.3}.items():
            found = parts[name]["estimate"]
            assert found["low"] <= true <= found["high"] < found["low"] + 0.16
            assert found["share"] == pytest.approx(true, abs=0.02)


def test_the_next_sheet_goes_on_with_the_sample_until_shares_are_exact(before, after):
    rows = after.review()
    assert [row["key"] for row in rows[:150]] == [row["key"] for row in before.review()[50:]]
    whole = domainlens.report(ROWS, DOMAINS, corrections=answered(rows[:150]) + rows[150:])
    assert (whole["checked"], whole["more_to_check"]) == (200, 0)
    assert whole["domains"]["food"]["estimate"] == {"share": 0.6, "low": 0.6, "high": 0.6}


def test_only_rows_checked_from_the_top_are_a_sample(before):
    sheet = answered(before.review(60))
    assert checked(TRUTH, sheet[::-1]) == 60
    assert checked(TRUTH, sheet[:9] + sheet[10:]) == 59
    assert checked(TRUTH, sheet[:30] + sheet[50:]) == 30
    assert checked(TRUTH, [row for row in sheet if row["correct"] == "-"]) < 5
    assert checked(TRUTH, [row | {"key": ""} for row in sheet]) == 0


def test_a_sample_holds_for_fewer_texts_but_not_for_more(before):
    sheet, fewer = answered(before.review(100)), list(TRUTH)[::2]
    assert checked(fewer, sheet) == sum(row["text"] in fewer for row in sheet)
    assert checked([*TRUTH, *(f"A new text {at}." for at in range(20))], sheet) < 30


def test_repeats_count_as_often_as_they_occur_and_intervals_hold_for_a_useless_model():
    misses, errors = 0, []
    for seed in range(40):
        repeats = {f"Text {seed} {at}": 1 + 60 // (1 + at) for at in range(200)}
        documents = [Document.from_sentences([one]) for one in Counter(repeats).elements()]
        truth = np.array([[repeats[one.text] > 4] for one in documents], float)
        draws = draw_sample(documents, read_corrections([], "")).draws
        sheet = [
            {"key": f"{one.key}-{at + 1}", "correct": "-"} for at, one in enumerate(draws[:25])
        ]
        sample = draw_sample(documents, read_corrections(sheet, ""))
        is_answered = np.arange(len(draws)) < 25
        values = truth[[one.places[0].number for one in draws]] * is_answered[:, None]
        [found] = Estimator(sample, values, is_answered, values[:25])(range(len(documents)))
        misses += not found["low"] <= truth.mean() <= found["high"]
        errors.append(found["share"] - truth.mean())
    assert misses <= 4
    assert abs(np.mean(errors)) < 0.03


def test_no_figure_poses_as_a_measurement_until_rows_are_checked(before, after, report):
    def shown(found):
        found.save("out.xlsx")
        book = load_workbook("out.xlsx")
        cells = [
            cell for name in ("Overview", "Groups") for row in book[name].values for cell in row
        ]
        page = re.sub(r"<(style|script).*?</\1>|<[^>]*>", "", found.page(), flags=re.DOTALL)
        return "%" in page, any(isinstance(cell, float) for cell in cells)

    assert shown(before) == (False, False)
    assert shown(after) == (True, True)
    assert "check the first 50 rows" in before.page()
    assert "Checking 40 more rows" in after.page()
    assert "%" not in report("--output", "o.html", "--review", "sheet.csv").out
    Path("done.csv").write_text(Path("sheet.csv").read_text().replace(",,,s", ",ok,,s"))
    assert "95% interval" in report("--output", "o.html", "--corrections", "done.csv").out


def labels_at(shares, size, seed=0):
    is_in = np.random.default_rng(seed).random(len(shares) * size) < np.repeat(shares, size)
    return [[["a"] if one else []] for one in is_in]


@pytest.mark.parametrize(
    ("names", "shares", "change", "higher"),
    [
        (["2031-01", "2031-02"], [0.1, 0.2], "rose", ["2031-02"]),
        (["2031-Q1", "2031-Q2", "(blank)"], [0.2, 0.1, 0.15], "fell", ["2031-Q1"]),
        (["2031-W01", "2031-W02", "2031-W03"], [0.1, 0.2, 0.1], "differs", ["2031-W02"]),
        (["north", "south"], [0.1, 0.2], "differs", ["south"]),
    ],
)
def test_a_clear_difference_is_named(names, shares, change, higher):
    groups = {name: list(range(1000 * at, 1000 * at + 1000)) for at, name in enumerate(names)}
    [found] = changes(labels_at(shares, 1000), ["a", "b"], groups)
    assert (found["domain"], found["change"], found["higher"]) == ("a", change, higher)


def test_sentences_that_come_in_texts_claim_no_difference():
    groups = {name: list(range(at, 120, 4)) for at, name in enumerate("wxyz")}
    texts = ([one * 20 for one in labels_at([0.3], 120, seed)] for seed in range(20))
    assert sum(bool(changes(labels, ["a"], groups)) for labels in texts) <= 3
