import csv
import json
from pathlib import Path

import numpy as np
import pytest
from openpyxl import load_workbook
from toys import HEALTH, LAW

import domainlens
from domainlens import InputError
from domainlens.fitting.questions import most_instructive
from domainlens.labels.corrections import read_corrections, sentence_key

SCONES, TUESDAY = "The scones were warm and buttery.", "We came on a Tuesday with my sister."
TRAIN = ["train", "detector", "cafe.csv", "--domains", "aspects.yaml", "--output", "model"]


def fill_in(cafe, answers, name="sheet.xlsx"):
    cafe.save_review(name)
    book = load_workbook(name)
    for row in book["Review"]:
        row[3].value = answers.get(row[1].value, row[3].value)
    book.save(name)


def test_questions_spread_over_the_texts_and_reach_a_rare_domain():
    kinds = np.array([0] * 30 + [1] * 30 + [2] * 2)
    scores = np.eye(2)[(kinds == 2).astype(int)]
    chosen = most_instructive(np.eye(3, dtype=np.float32)[kinds], scores, 4)
    assert kinds[chosen].tolist() == [2, 2, 0, 1]


def test_the_sheet_asks_about_each_sentence_once(cafe):
    rows = cafe.review(40)
    assert len({row["text"] for row in rows}) == 40
    assert {row["correct"] for row in rows} == {""}
    assert {name for row in rows for name in row["guess"].split("; ")} >= set(cafe["domains"])
    assert [row["text"] for row in domainlens.report([LAW, LAW.upper(), ""]).review()] == [LAW]


def test_a_half_filled_sheet_teaches_the_detector(cafe, report, command):
    assert cafe.detector(TUESDAY)["labels"] == []
    fill_in(cafe, {SCONES: " Food", TUESDAY: "atmosphere"})
    assert command(*TRAIN, "--corrections", "sheet.xlsx").status == 0
    results = domainlens.pipeline(model="model")([SCONES, TUESDAY])
    assert [one["labels"] for one in results] == [["food"], ["atmosphere"]]


def test_a_report_keeps_corrections_and_carries_them_to_the_next_sheet(cafe, report):
    fill_in(cafe, {SCONES: "price, drinks"})
    flags = ["--output", "out.json", "--corrections", "sheet.xlsx", "--review", "next.csv"]
    assert report(*flags).status == 0
    text = next(
        one for one in json.loads(Path("out.json").read_text())["texts"] if one["id"] == "7"
    )
    assert text["sentences"][1]["labels"] == ["price", "drinks"]
    [carried] = read_corrections("next.csv", cafe["domains"]).items()
    assert (carried[0], carried[1].labels) == (sentence_key(SCONES), ["price", "drinks"])


@pytest.mark.parametrize(("encoding", "delimiter"), [("cp1252", ";"), ("utf-16", "\t")])
def test_a_sheet_is_read_as_spreadsheets_save_it(cafe, tmp_path, encoding, delimiter):
    rows = cafe.review(4)
    for row, answer in zip(rows, ["OK.", "\u2013", " ", "food; price"], strict=True):
        row |= {"text": "#NAME?", "correct": answer}
    with (tmp_path / "sheet.csv").open("w", encoding=encoding, newline="") as file:
        table = [map(str.title, rows[0]), *(row.values() for row in reversed(rows))]
        csv.writer(file, delimiter=delimiter).writerows(table)
    found = read_corrections(tmp_path / "sheet.csv", cafe["domains"])
    assert {key: one.labels for key, one in found.items()} == {
        rows[0]["key"]: [name for name in rows[0]["guess"].split("; ") if name != "-"],
        rows[1]["key"]: [],
        rows[3]["key"]: ["food", "price"],
    }


def test_a_later_sheet_wins_but_one_sheet_may_not_disagree_with_itself(cafe, report):
    fill_in(cafe, {SCONES: "price"}, "a.xlsx")
    fill_in(cafe, {SCONES: "food"}, "b.xlsx")
    found = read_corrections(["a.xlsx", "b.xlsx"], cafe["domains"])
    assert found.labels_of([SCONES, TUESDAY]) == [["food"], None]
    with pytest.raises(InputError, match=r"row 2 gives the sentence of .*row 1 other labels"):
        read_corrections([{"text": LAW, "correct": one} for one in "ab"], "ab")


def test_an_unknown_label_is_named_with_its_row(cafe, report, command):
    fill_in(cafe, {cafe.review()[2]["text"]: "fod"})
    error = command(*TRAIN, "--corrections", "sheet.xlsx").error
    assert "sheet.xlsx, sheet 'Review', row 4: 'fod' is not a domain" in error
    assert not Path("model").exists()


def test_a_sheet_from_other_data_is_refused(report, command):
    Path("sheet.csv").write_text(f'text,correct\n{LAW},\n"{HEALTH}",food\n')
    error = command(*TRAIN, "--corrections", "sheet.csv").error
    assert "sheet.csv, row 3: this sentence is not in the data" in error
    assert "has no column 'correct'" in command(*TRAIN, "--corrections", "cafe.csv").error


def test_a_sheet_that_was_filled_in_is_never_replaced(cafe, report):
    cafe.save_review("sheet.xlsx")
    fill_in(cafe, {SCONES: "food"})
    assert "would be lost" in report("--output", "o.html", "--review", "sheet.xlsx").error
    assert len(read_corrections("sheet.xlsx", ["food"])) == 1


def test_an_answer_needs_its_sentence():
    with pytest.raises(InputError, match="row 1 has an answer, but no 'text' or 'key'"):
        read_corrections([{"text": "", "correct": "a"}], ["a"])
