import pytest
from toys import BUSINESS, HEALTH, LAW

from domainlens import InputError
from domainlens.app.workspace import Workspace

TEXTS = [HEALTH, LAW, BUSINESS]


def labels(space):
    return [text["labels"] for text in space.report["texts"]]


def test_corrections_outlast_a_category_that_is_removed_but_not_other_texts(caplog):
    space = Workspace()
    space.fit(TEXTS, "medicine\ncourts\nmoney", [])
    table = [[HEALTH, "medicine", "Money"], [LAW, "money", "ok"], [BUSINESS, "money", "courts"]]
    space.fit(TEXTS, "medicine\ncourts", table)
    assert "their category is gone: 2." in caplog.text
    assert "courts" in labels(space)[2]
    space.fit(TEXTS, "medicine\ncourts\nmoney", space.to_review("judge"))
    assert labels(space) == [["money"], ["money"], ["courts"]]
    with pytest.raises(InputError, match="row 2: 'cuorts' is not a domain"):
        space.fit(TEXTS, "medicine\ncourts", [table[0], [LAW, "money", "cuorts"]])
    space.fit(TEXTS[:2], "medicine\ncourts", table)
    assert labels(space) == [["medicine"], ["courts"]]
