import pytest

from domainlens.processing.document import Document, as_document
from domainlens.processing.units import Mark, Unit

PROSE = "The council approved the new bridge on Monday."


def kinds(text):
    return [unit.kind for unit in as_document(text).units]


@pytest.mark.parametrize(
    ("heading", "section"),
    [
        ("## The *new* bridge ##\n", "The *new* bridge"),
        ("Costs\n-----\n", "Costs"),
        ("2.1 Related work\n\n", "2.1 Related work"),
        ("TERMS AND CONDITIONS\n\n", "TERMS AND CONDITIONS"),
        ("  7. Additional Terms.\n\n", "7. Additional Terms."),
        ("3. Grant of Patent License. ", "3. Grant of Patent License."),
    ],
)
def test_a_heading_names_the_section_below_it(heading, section):
    units = as_document(f"{PROSE}\n\n{heading}{PROSE}").units
    assert units == [Unit(), Unit("heading", section), Unit("prose", section)]


@pytest.mark.parametrize(
    "text",
    [
        f"4. The tenant pays. {PROSE}",
        "Great phone\nBad battery\nWould buy again",
        f"Things to buy:\n- Milk\n- Eggs\n\n{PROSE}",
        f"Table 2 shows the cost.\nNote: it may rise.\nWarning: it will.\nNote: it has.\n{PROSE}",
        "A drought contributed to this year's poor harvest.",
    ],
)
def test_prose_that_looks_like_something_else(text):
    assert set(kinds(text)) == {"prose"}


def test_a_bibliography_ends_at_the_next_heading():
    entry = "Ann Lee. 2019. Bridges of the north. Journal of Spans, 4."
    found = kinds(f"References\n\n{entry}\n\nAppendix A\n\n{PROSE}")
    assert (found[0], set(found[1:-2]), found[-2:]) == (
        "heading",
        {"reference"},
        ["heading", "prose"],
    )


def test_a_clause_about_references_is_no_bibliography():
    assert kinds("1.2 References\n\nA reference to a law includes its amendments.")[-1] == "prose"


def test_a_bare_legal_citation_is_a_reference():
    text = f"{PROSE} 28 U.S.C. § 586(b). See id. at 4. 28 U.S.C. § 5 bars the claim."
    assert kinds(text) == ["prose", "reference", "reference", "prose"]


def test_a_caption_is_its_whole_line():
    assert kinds(f"Figure 2: The bridge. It is red.\n\n{PROSE}") == ["caption", "caption", "prose"]


@pytest.mark.parametrize(
    "form", ["{}: {}", "[10:01] {}: {}", "{} (Chair): {}", "**{}:** {}", "{}  0:03\n{}"]
)
def test_speakers_keep_the_floor_until_another_takes_it(form):
    turns = [("Ann Lee", "We start. Is Bob here?"), ("Bob", "I am."), ("Ann Lee", "Good.")]
    units = as_document("\n".join(form.format(*turn) for turn in turns)).units
    spoken = [unit.speaker for unit in units if unit.kind == "turn"]
    assert spoken == ["Ann Lee", "Ann Lee", "Bob", "Ann Lee"]


def test_what_the_format_says_comes_first():
    marks = (Mark(0, "heading", page=1), Mark(8, page=2, speaker="Ann"))
    units = Document("it is.\n\nIt is.", [(0, 6), (8, 14)], marks=marks).units
    assert [unit.place() for unit in units] == [
        {"section": "it is.", "page": 1},
        {"section": "it is.", "page": 2, "speaker": "Ann"},
    ]
