import pytest

from domainlens.processing.document import Document, as_document
from domainlens.processing.units import Mark, Unit
from domainlens.summaries.eligibility import eligible_sentences, summary_line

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


def quotable(text):
    document = as_document(text)
    return [summary_line(document, index) for index in eligible_sentences(document)]


@pytest.mark.parametrize(
    "stamp",
    [
        "04/05/2031, 18:02 - ",
        "4/5/31, 6:02\u202fPM - ",
        "04.05.31, 18:02 - ",
        "2031-05-04, 6:02 p.m. - ",
        "\u200e[04/05/2031, 18:02:11] ",
        "[18:02, 04/05/2031] ",
    ],
)
def test_a_chat_is_quoted_without_its_dates_and_notices(stamp):
    messages = [
        'Ann changed the subject to "Roof: plans"',
        "Club: \u200eMessages and calls are end-to-end encrypted.",
        "mum 🌷: The roof leaks\nIt is bad.",
        "~\u202fBo: <Medien ausgeschlossen>",
        "~\u202fBo: This message was deleted",
        "~\u202fBo: IMG-1.jpg (file attached)\nHere it is.",
        "+44 7700 900123: Note: I can pay. <This message was edited>",
    ]
    assert quotable("".join(f"{stamp}{message}\r\n" for message in messages)) == [
        "mum 🌷: The roof leaks",
        "mum 🌷: It is bad.",
        "Bo: Here it is.",
        "+44 7700 900123: Note: I can pay.",
    ]


@pytest.mark.parametrize("stamp", ["04/05/2031, 18:02 - ", "2031-05-04 18:02:11 - INFO: "])
def test_a_diary_or_a_log_keeps_its_dates(stamp):
    lines = [f"{stamp}The roof leaks.", f"{stamp}It is mended."]
    assert quotable("\n\n".join(lines)) == lines


@pytest.mark.parametrize("name", ["Bo Ek", "bo.ek | Ops", "Ek, Bo"])
def test_a_recording_is_quoted_without_its_times_and_notices(name):
    lines = ["Sync-Meeting Recording", "March 3, 2031, 10:00AM", "45m 3s"]
    lines += ["Ann Lee started transcription", "Ann Lee   0:03", "We start.", f"{name}   1:02:03"]
    text = "\n\n".join([*lines, "I am here.", "Ann Lee stopped transcription"])
    assert quotable(text) == ["Ann Lee: We start.", f"{name}: I am here."]
    assert [unit.time for unit in as_document(text).units if unit.is_content] == [3, 3723]


def test_a_time_before_a_name_is_not_quoted():
    assert quotable("[10:01] Ann: We start.\n[10:02] Bo: Good.") == ["Ann: We start.", "Bo: Good."]
