import csv
import json
from pathlib import Path

import pytest
from openpyxl import load_workbook
from toys import HEALTH, LAW

import domainlens
from domainlens import InputError
from domainlens.labels.corrections import read_corrections, sentence_key

SCONES, TUESDAY = "The scones were warm and buttery.", "We came on a Tuesday with my sister."
TRAIN = ["train", "detector", "cafe.csv", "--domains", "aspects.yaml", "--output", "model"]


def fill_in(cafe, answers, name="sheet.xlsx"):
    cafe.save_review(name)
    book = load_workbook(name)
    rows = {row[1].value: row for row in book["Review"]}
    for text, answer in answers.items():
        if text in rows:
            rows[text][3].value = answer
        else:
            book["Review"].append([None, text, None, answer])
    book.save(name)


def test_the_sheet_asks_about_each_short_text_once_in_any_order_of_rows(cafe):
    rows, texts = cafe.review(), [text["text"] for text in cafe["texts"]]
    assert sorted(row["text"] for row in rows) == sorted(texts)
    assert {row["correct"] for row in rows} == {""}
    assert cafe.review(10) == rows[:10]
    backwards = domainlens.report(texts[::-1]).review()
    assert [row["key"] for row in backwards] == [row["key"] for row in rows]
    assert [row["text"] for row in domainlens.report([LAW, LAW.upper(), ""]).review()] == [LAW]


def test_the_sheet_asks_about_the_sentences_of_long_texts():
    report = domainlens.report([" ".join([HEALTH, LAW] * 20)])
    assert report["unit"] == "sentence"
    assert {row["text"] for row in report.review()} == {HEALTH, LAW}
    assert all("[…]" in row["context"] for row in report.review())


def test_a_sheet_of_the_first_release_teaches_but_is_no_sample(report):
    sheet = Path(__file__).parent / "saved/sheet-0.1.xlsx"
    assert len(read_corrections(sheet, ["food", "drinks", "service", "price", "atmosphere"])) == 38
    assert report("--corrections", str(sheet), "--output", "out.json").status == 0
    found = json.loads(Path("out.json").read_text())
    labels = {
        text["text"][one["start"] : one["end"]]: one["labels"]
        for text in found["texts"]
        for one in text["sentences"]
    }
    assert labels["Parking on the street is a nightmare."] == []
    charge = "They added a charge to the bill that we had not agreed to pay."
    assert labels[charge] == ["service", "price"]
    assert (found["checked"], found["other"]["estimate"]) == (0, None)


def test_a_whole_texts_labels_hold_for_it_and_bind_its_sentences(cafe, tmp_path):
    [text] = [one["text"] for one in cafe["texts"] if SCONES in one["text"]]
    rows = [{"text": one["text"]} for one in cafe["texts"]]
    rows[0]["labels"] = "price"
    sheet = [{"text": text, "correct": "service; food"}]
    report = domainlens.report(rows, list(cafe["domains"]), corrections=sheet)
    for one, labels in ((report["texts"][0], ["price"]), (report["texts"][6], ["service", "food"])):
        assert one["labels"] == labels
        assert {name for part in one["sentences"] for name in part["labels"]} == set(labels)
    report.save(tmp_path / "out.xlsx")
    sentences = list(load_workbook(tmp_path / "out.xlsx")["Sentences"].values)[1:]
    assert len(sentences) == report["sentences"]
    assert " ".join(row[0] for row in sentences if row[4]) == text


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
    assert {f"{key}-{one.draw}": one.labels for key, one in found.items()} == {
        rows[0]["key"]: [name for name in rows[0]["guess"].split("; ") if name != "-"],
        rows[1]["key"]: [],
        rows[3]["key"]: ["food", "price"],
    }


def test_a_later_sheet_wins_but_one_sheet_may_not_disagree_with_itself(cafe, report):
    fill_in(cafe, {SCONES: "price"}, "a.xlsx")
    fill_in(cafe, {SCONES: "food"}, "b.xlsx")
    found = read_corrections(["a.xlsx", "b.xlsx"], cafe["domains"])
    assert found.labels_of([SCONES, TUESDAY]) == [["food"], None]
    with pytest.raises(InputError, match=r"row 2 gives the text of .*row 1 other labels"):
        read_corrections([{"text": LAW, "correct": one} for one in "ab"], "ab")


def test_an_unknown_label_is_named_with_its_row(cafe, report, command):
    fill_in(cafe, {cafe.review()[2]["text"]: "fod"})
    error = command(*TRAIN, "--corrections", "sheet.xlsx").error
    assert "sheet.xlsx, sheet 'Review', row 4: 'fod' is not a domain" in error
    assert not Path("model").exists()


@pytest.mark.filterwarnings("ignore:Nothing is labelled")
def test_corrections_to_other_texts_still_teach_and_are_carried_on(cafe, caplog):
    texts, domains = [text["text"] for text in cafe["texts"]], [*cafe["domains"], "other"]
    earlier = ["No space to park our car.", "The parking was full.", "Parking costs nothing."]
    sheet = [{"text": text, "correct": "other"} for text in earlier]
    sheet.append({"text": "#NAME?", "correct": "food", "key": sentence_key(LAW)})
    parking = "Parking on the street is a nightmare."
    assert "other" not in domainlens.report(texts, domains).detector(parking)["labels"]
    report = domainlens.report(texts, domains, corrections=sheet)
    assert report.detector(parking)["labels"] == ["other"]
    assert (report["documents"], report["checked"]) == (48, 0)
    assert [row["text"] for row in report.review(0)][:3] == earlier
    assert "row 4 is not among these texts, and its 'text' was changed" in caplog.text


def test_a_table_that_is_no_sheet_is_refused(report, command):
    assert "has no column 'correct'" in command(*TRAIN, "--corrections", "cafe.csv").error


def test_a_sheet_that_was_filled_in_is_never_replaced(cafe, report):
    cafe.save_review("sheet.xlsx")
    fill_in(cafe, {SCONES: "food"})
    assert "would be lost" in report("--output", "o.html", "--review", "sheet.xlsx").error
    assert len(read_corrections("sheet.xlsx", ["food"])) == 1


def test_an_answer_needs_its_sentence():
    with pytest.raises(InputError, match="row 1 has an answer, but no 'text' or 'key'"):
        read_corrections([{"text": "", "correct": "a"}], ["a"])
