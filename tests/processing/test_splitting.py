import textwrap

import pytest
from toys import MIXED, STORY

from domainlens import InputError
from domainlens.processing.document import MAX_CHARACTERS, as_document
from domainlens.processing.language import is_foreign
from domainlens.processing.sentences import plain
from domainlens.processing.words import count_words, word_spans


def sentences(text):
    return [" ".join(sentence.split()) for sentence in as_document(text).sentences]


def words(text):
    return [text[start:end] for start, end in word_spans(text)]


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("width", [40, 72, 100])
def test_hard_wrapping_changes_no_sentence(line_end, width):
    wrapped = "\n\n".join(textwrap.fill(part, width) for part in STORY.split("\n\n"))
    assert sentences(wrapped.replace("\n", line_end)) == sentences(STORY)
    assert len(sentences(STORY)) == 7


def test_a_line_of_prose_runs_on_though_it_ends_early_and_has_no_capital():
    lines = [
        "The tenant shall give notice in writing of any fault that appears in the house",
        "or in the garden, and shall allow the landlord to enter",
        "at any reasonable hour.",
    ]
    assert sentences("\n".join(lines)) == [" ".join(lines)]


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_a_box_of_asterisks_changes_no_sentence(line_end):
    lines = [line for part in STORY.split("\n\n") for line in ["", *textwrap.wrap(part, 60)]]
    box = ["*" * 66, *(f"*  {line:60}  *" for line in [*lines, ""]), "*" * 66]
    found = as_document(line_end.join(box)).sentences
    assert [" ".join(plain(sentence).split()) for sentence in found] == sentences(STORY)


@pytest.mark.parametrize(
    "lines",
    [
        ["Results", "Sales rose in every region that the company serves."],
        ["Results", "Sales rose"],
        ["# A heading that is longer than what follows it", "Sales rose."],
        ["Things to buy before the long trip to the coast", "- milk", "* eggs", "• tea", "1. rice"],
        ["1. Buy the milk", "2. Boil the eggs"],
        ["ann: are you coming to the hearing tomorrow morning", "bob: yes", "ann: good"],
        ["[10:01] are you coming to the hearing tomorrow morning", "[10:02] yes"],
    ],
)
def test_a_line_that_was_not_wrapped_is_its_own_unit(lines):
    assert sentences("\n".join(lines)) == lines


@pytest.mark.parametrize(
    ("parts", "joint"),
    [
        (["Sales rose.", "The court disagreed."], ""),
        (["See example.com for more.", "It costs 3.5 dollars."], " "),
        (["Dr. Lee met U.S. troops (e.g. this unit) there.", "They left."], " "),
        (['He said "stop."', "She did (at once.)", "It was over."], " "),
        (["SEE EXAMPLE.COM OR ASP.NET.", "IT HELPS."], " "),
        (['he said "stop."', "she did."], " "),
        (["SALES ROSE.", "DR. LEE MET U.S. TROOPS.", "THEY LEFT."], " "),
        (["sales rose.", "dr. lee met u.s. troops.", "they left."], " "),
        (["医生治疗了病人。", "法院作出判决！", "他说：“好。”", "真的吗？"], ""),
        (["It shut in May.", "The mayor said no.", "Ms. Lee asked the Fed.", "Banks fell."], " "),
        (["Ask a sales rep.", "Buyers like vitamin C.", "Doctors sell figs etc.", "Many do."], " "),
        (["It shut in May.", "Readers left.", "Run os.Exit(1) or Amazon.Com's."], ""),
        (["See Doe v. Roe, 7 F. Supp. 2d 18 (D. Vt. 2007); Pub. L. No. 9.", "Id. at 4."], " "),
        (
            [
                "Lee et al. [2011] fit Eq. (4) to Fig. 2.",
                "It held.[3]",
                "It fell.(4)",
                "We left at 9 a.m.",
                "So did ours.4,5",
                "No.",
            ],
            " ",
        ),
        (['It is 15" wide.', "It is light.", 'That one is 17" wide.'], " "),
        (["She said: “I left.", "It was late.”", "He stayed."], " "),
        (["12.3. Notice is given in writing.", "IV. The lease ends."], "\n\n"),
        (["Plan A .", "Next one."], "\xa0"),
        (['Ann wrote, "It is shut." and left.', "The pump (It is new.) has failed."], " "),
        (['"Is it shut?" Ann Lee asked.', '"It is."', "Bo said so."], " "),
        (['"It turns at noon." (Marsh 12).', '"It fell [...]" (Ek 4).', "So it did."], " "),
        (["It shut.[citation needed]", "It fell.[a][4]: 12", "It rose.†", "It is so."], " "),
        (["1) Buy a torch", "2) Pack a coat", "3) Go"], " "),
        (["Steps: 1. Open the box", "2. Take it out.", "It is ready."], " "),
        (["Bring: a. a torch b. a coat.", "We need 1. milk 2. eggs."], " "),
        (["It covers (a) fire, (b) flood and (c) theft.", "It ends."], " "),
        (["1. Rent is due as in clause 2.", "It is paid monthly."], " "),
        (["• Milk and tea", "• Eggs"], " "),
        (["Clause 2. Rent is due.", "Anlage 4. Es gilt.", "Rule 12A. It ends."], " "),
        (["When do we go?", "Around 5.", "It is dark by then."], " "),
        (["The court . . . Held nothing.", "So did he and I.", "Did you?"], " "),
    ],
)
def test_where_sentences_end(parts, joint):
    assert sentences(joint.join(parts)) == parts


@pytest.mark.parametrize("unit", ["and then we talked about it ", "然后我们讨论了这个问题", "x"])
def test_unpunctuated_text_is_cut_to_size_and_none_is_lost(unit):
    text = unit * 2000
    pieces = as_document(text).sentences
    assert max(len(piece.encode()) for piece in pieces) <= 800
    assert "".join(pieces).replace(" ", "") == text.replace(" ", "")


@pytest.mark.parametrize(
    ("language", "parts"),
    [
        (
            "de-CH",
            ["Am 3. Oktober spielt die 2. Mannschaft bzw. Reserve.", "Er wird 30.", "Das geht."],
        ),
        ("fr", ["M. Dupont a env. 5 ans.", "Il joue."]),
        ("hi", ["यह घर है।", "वह पेड़ है।"]),
    ],
)
def test_other_languages(language, parts):
    assert as_document(" ".join(parts), language=language).sentences == parts


@pytest.mark.parametrize("marks", ['""', "“”", "''", "‘’", "«»"])
def test_a_quotation_can_be_taken_whole(marks):
    parts = [f"She said: {marks[0]}I can't stay. It is late.{marks[1]}", "He stayed."]
    assert as_document(" ".join(parts)).with_whole_quotations().sentences == parts
    given = as_document({"sentences": as_document(parts[0]).sentences})
    assert len(given.with_whole_quotations().sentences) == 2


def test_the_number_of_sentences_is_limited(monkeypatch):
    monkeypatch.setattr("domainlens.processing.document.MAX_SENTENCES", 10)
    with pytest.raises(InputError, match="limit of 10 sentences"):
        as_document("Yes. " * 11, max_characters=MAX_CHARACTERS)
    assert len(as_document("Yes. " * 11, max_characters=2 * MAX_CHARACTERS).spans) == 11


def test_a_huge_paragraph_is_split_like_a_small_one():
    assert sentences(f"{MIXED} " * 200) == sentences(MIXED) * 200


def test_given_sentences_are_taken_as_they_are():
    document = as_document({"sentences": ["One. Two.", "", " three "]})
    assert document.spans == [(0, 9), (10, 10), (11, 18)]


def test_words_are_whole():
    text = "Don't re-sue the cafe\u0301 for $3,000.50 😀 at 北京天安门!"
    assert words(text) == [
        "Don't",
        "re-sue",
        "the",
        "cafe\u0301",
        "for",
        "3,000.50",
        "at",
        "北京",
        "天安门",
    ]


def test_a_budget_counts_words_with_or_without_spaces():
    assert count_words("医生治疗病人。") == 3
    assert count_words("this - and that") == 4


@pytest.mark.parametrize(
    ("text", "foreign"),
    [
        (STORY, False),
        ("Los Angeles and Las Vegas are in the west.", False),
        ("Quarterly revenue growth", False),
        ("The word 医生 means doctor in Chinese.", False),
        ("医生治疗了病人。", True),
        ("Суд вынес решение.", True),
        ("Le tribunal a rejeté la plainte des médecins dans une décision.", True),
        ("Das Gericht hat die Klage der Ärzte nicht angenommen.", True),
    ],
)
def test_foreign_text_is_noticed(text, foreign):
    assert is_foreign(text) is foreign
