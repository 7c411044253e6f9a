import pytest

from domainlens.labels.cells import LabelReader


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
