import numpy as np
import pytest

from domainlens import InputError
from domainlens.labels.cells import LabelReader
from domainlens.labels.references import LabelledRows


def test_spellings_of_one_label_become_the_first():
    assert LabelReader()("sant\u00e9; SANTE\u0301 ; sante") == ["sant\u00e9", "sante"]


@pytest.mark.parametrize(
    ("cell", "labels"),
    [
        ("['health' 'law']", ["health", "law"]),
        ("['health'\n 'law']", ["health", "law"]),
        ("[\"women's health\", 'a, b']", ["women's health", "a, b"]),
        ("[health, law]", ["health", "law"]),
        ("[women's health, men's health]", ["women's health", "men's health"]),
        ("[3 14]", ["3", "14"]),
        *((none, []) for none in ("-", " \u2013 ", "[]", [], ["-"])),
        *((unknown, None) for unknown in ("", " ", ";", None, float("nan"), [None])),
    ],
)
def test_lists_and_gaps_in_a_cell(cell, labels):
    assert LabelReader()(cell) == labels


GYM = ["kit", "fees", "dirt"]


def labels(cells, known=(), column="labels"):
    rows = [{"text": "Hi", column: cell} for cell in cells]
    return [row["labels"] for row in LabelledRows(rows, LabelReader(known), needs_labels=False)]


@pytest.mark.parametrize(
    "cell",
    [
        *([1, 0, 1], [1.0, 0.0, 1.0], [True, False, True], np.array([1, 0, 1])),
        *("[1, 0, 1]", "[1. 0. 1.]", "[True, False, True]", "1;0;1", "1,0,1", "1 0 1"),
        {"kit": 1, "dirt": True, "fees": 0},
    ],
)
def test_flags_stand_for_the_named_domains_in_order(cell):
    assert labels([cell, [0, 0, 0]], GYM) == [["kit", "dirt"], []]


def test_two_flags_are_told_from_two_numbered_classes():
    assert labels([[0, 1], [1, 0]], GYM[:2]) == [["fees"], ["kit"]]
    assert labels([[0, 1], [2], [1]]) == [["0", "1"], ["2"], ["1"]]


@pytest.mark.parametrize(
    ("cells", "known", "message"),
    [
        ([[1, 0, 0]], [], "row 1: .*3 flags.* no domains are named"),
        ([[1, 0, 0, 0]], GYM, "4 flags.* 3 domains are named"),
        ([[1, 0], [0, 1]], [], "two flags"),
    ],
)
def test_flags_need_a_name_each(cells, known, message):
    with pytest.raises(InputError, match=message):
        labels(cells, known)


@pytest.mark.parametrize("gap", [-1, -1.0, "-1", "-1.0", [-1], "[-1]"])
@pytest.mark.parametrize("known", [[], GYM])
def test_minus_one_among_names_is_not_labelled(gap, known):
    assert labels([gap, "kit", gap], known) == [None, ["kit"], None]


def test_minus_one_among_numbers_is_a_class():
    assert labels([-1, 0, 1]) == [["-1"], ["0"], ["1"]]
    assert labels([-1, "mixed"], ["-1", "mixed"]) == [["-1"], ["mixed"]]


def test_a_column_called_label_is_read_unless_it_is_about_something_else(caplog):
    assert labels(["kit", None], column="Label") == [["kit"], None]
    assert labels(["pool", "kit"], GYM, "label") == [["pool"], ["kit"]]
    assert not caplog.text
    assert labels([0, 1], GYM, "label") == [None, None]
    assert "--labels-column label" in caplog.text


def test_a_bad_label_is_named_by_its_spreadsheets_row(tmp_path):
    (tmp_path / "a.csv").write_text('text,labels\n"Two\nlines",kit\n\nHi,1;0;0\n')
    with pytest.raises(InputError, match=r"a\.csv, row 4: "):
        list(LabelledRows(tmp_path / "a.csv", LabelReader()))
