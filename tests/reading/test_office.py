import pytest
from document_files import FIRST, LAST, docx, links, paragraph, pptx, run, shape, tags, zipped

from domainlens import InputError

SECRET = "Do not mention the lawsuit."


def style(name, inner):
    return f'<w:style w:styleId="{name}">{inner}</w:style>'


def level(depth, form, text, **more):
    inner = tags(**{"start": 1, "numFmt": form, "lvlText": text} | more)
    return f'<w:lvl w:ilvl="{depth}">{inner}</w:lvl>'


def numbering(*levels, override=""):
    lists = (
        f'<w:num w:numId="{at}">{tags(abstractNumId=0)}{override * (at == 2)}</w:num>'
        for at in (1, 2)
    )
    return f'<w:abstractNum w:abstractNumId="0">{"".join(levels)}</w:abstractNum>{"".join(lists)}'


def item(depth, list_id=1):
    return paragraph("x", f"<w:numPr>{tags(ilvl=depth, numId=list_id)}</w:numPr>")


def numbers(document):
    return [line.removesuffix("x").strip() for line in document.text.split("\n\n")]


def test_word_gives_headings_line_breaks_and_notes(read):
    body = paragraph("agenda", pStyle="Titre1") + paragraph(
        f"{run('bud')}<w:del>{run('x')}</w:del>{run('get')}<w:r><w:br/></w:r>{run('staff')}"
    )
    file = docx(
        body,
        main="document2",
        styles=style("Titre1", tags(name="heading 1")),
        footnotes=f'<w:footnote w:id="1">{paragraph(FIRST)}</w:footnote>',
        endnotes=f'<w:endnote w:id="1">{paragraph(LAST)}</w:endnote>',
    )
    document = read("a.docx", file)
    assert document.sentences == ["agenda", "budget", "staff", FIRST, LAST]
    assert document.units[1].section == "agenda"


@pytest.mark.parametrize(
    "hidden",
    [
        paragraph(run(SECRET, vanish=1)),
        paragraph(run(SECRET, rStyle="Aside")),
        paragraph(run(SECRET, rStyle="PlaceholderText")),
        paragraph(SECRET, pStyle="Guidance"),
        paragraph(f"<w:moveFrom>{run(SECRET)}</w:moveFrom>"),
        paragraph('<w:r><w:rPr><w:vanish/></w:rPr><w:footnoteReference w:id="1"/></w:r>'),
        f"<w:sdt><w:sdtPr><w:showingPlcHdr/></w:sdtPr>{paragraph(SECRET)}</w:sdt>",
        f"<w:tr><w:trPr><w:del/></w:trPr><w:tc>{paragraph(SECRET)}</w:tc></w:tr>",
        paragraph(
            f'<w:r><w:anchor><w:docPr hidden="1"/><w:txbxContent>{paragraph(SECRET)}'
            "</w:txbxContent></w:anchor></w:r>"
        ),
    ],
)
def test_what_word_hides_is_not_read(read, hidden):
    styles = style("Aside", "<w:rPr><w:vanish/></w:rPr>") + style("Guidance", tags(basedOn="Aside"))
    note = f'<w:footnote w:id="1">{paragraph(SECRET)}</w:footnote>' * ("footnote" in hidden)
    shown = paragraph(run(LAST, vanish=0), pStyle="Guidance")
    file = docx(paragraph(FIRST) + hidden + shown, styles=styles, footnotes=note)
    assert read("a.docx", file).sentences == [FIRST, LAST]


def test_neither_a_text_box_nor_a_deleted_mark_cuts_a_sentence(read):
    box = f"<w:txbxContent>{paragraph(LAST)}</w:txbxContent>"
    forms = f"<w:r><w:AlternateContent><w:Choice>{box}</w:Choice><w:Fallback>{box}</w:Fallback>"
    body = paragraph("The clinic ", "<w:rPr><w:del/></w:rPr>") + paragraph(
        f"{run('opened ')}{forms}</w:AlternateContent></w:r>{run('on Monday.')}"
    )
    assert read("a.docx", docx(body)).sentences == [FIRST, LAST]


def test_a_paragraph_has_its_present_style_and_what_that_inherits(read):
    former = f"<w:pPrChange><w:pPr>{tags(pStyle='Heading1')}</w:pPr></w:pPrChange>"
    body = paragraph("was one", former) + paragraph("is one", pStyle="Mine")
    file = docx(
        body + paragraph("also", outlineLvl=0), styles=style("Mine", tags(basedOn="Heading1"))
    )
    assert [unit.kind for unit in read("a.docx", file).units] == ["prose", "heading", "heading"]


@pytest.mark.parametrize(
    ("text", "kinds"),
    [
        ("Limitation of liability.", ["heading"]),
        ("12.1 Governing Law and Place of Jurisdiction.", ["heading"]),
        ("How do I end the lease before its term?", ["heading"]),
        ("Rent is due monthly.", ["prose"]),
        ("(a) any loss of profit; or", ["prose"]),
        ("The supplier shall:", ["prose"]),
        ("1.1 No waiver. A delay waives no right.", ["heading", "prose"]),
        ("The tenant pays. The landlord repairs.", ["prose", "prose"]),
    ],
)
def test_a_clause_in_the_style_of_a_heading_is_prose(read, text, kinds):
    units = read("a.docx", docx(paragraph(text, pStyle="Heading2"))).units
    assert [unit.kind for unit in units] == kinds


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.htm", f"<p>{FIRST}"),
        ("a.txt", FIRST),
        ("a.mht", f"Content-Type: text/html\n\n<p>{FIRST}"),
        ("a.docx", docx(paragraph(FIRST))),
    ],
    ids=lambda value: value[:5],
)
def test_a_file_within_a_word_file_is_read_in_its_place(read, name, content):
    files = {"word/_rels/document.xml.rels": links(chunk=f"../{name}"), name: content}
    file = docx(f'<w:altChunk r:id="chunk"/>{paragraph(LAST)}', files=files)
    assert read("a.docx", file).sentences == [FIRST, LAST]


def test_numbers_are_as_word_shows_them(read):
    levels = numbering(
        level(0, "upperRoman", "Article %1", start=4),
        level(1, "decimalZero", "Section %1.%2", isLgl=1),
        level(2, "lowerLetter", "(%3)", start=26),
        level(3, "lowerRoman", "(%4)", lvlRestart=0),
        level(4, "bullet", "o"),
    )
    file = docx("".join(map(item, [0, 1, 2, 3, 2, 3, 4, 1, 2, 0, 2, 1])), numbering=levels)
    assert numbers(read("a.docx", file)) == [
        *["Article IV", "Section 4.01", "(z)", "(i)", "(aa)", "(ii)", "", "Section 4.02", "(z)"],
        *["Article V", "(z)", "Section 5.02"],
    ]


@pytest.mark.parametrize(
    ("override", "expected"),
    [
        ("", ["1.", "2.", "", "3.", "4."]),
        (
            f'<w:lvlOverride w:ilvl="0">{tags(startOverride=1)}</w:lvlOverride>',
            ["1.", "2.", "", "1.", "2."],
        ),
    ],
)
def test_a_second_list_goes_on_unless_it_restarts(read, override, expected):
    body = "".join(item(0, list_id) for list_id in (1, 1, 0, 2, 2))
    file = docx(body, numbering=numbering(level(0, "decimal", "%1."), override=override))
    assert numbers(read("a.docx", file)) == expected


def test_a_style_numbers_its_paragraphs_but_for_deleted_ones(read):
    in_list = f"<w:pPr><w:numPr>{tags(numId=1)}</w:numPr></w:pPr>"
    deleted = paragraph(f"<w:del>{run('y')}</w:del>", "<w:rPr><w:del/></w:rPr>", pStyle="B")
    file = docx(
        paragraph("x", pStyle="A") + deleted + paragraph("x", pStyle="B"),
        styles=style("A", in_list) + style("B", tags(basedOn="A")),
        numbering=numbering(
            level(0, "decimal", "%1", pStyle="A"), level(1, "decimal", "%1.%2", pStyle="B")
        ),
    )
    assert numbers(read("a.docx", file)) == ["1", "1.1"]


def test_a_transcript_in_word_has_speakers_and_times(read):
    lines = [
        "0:0:0.0 --> 0:0:4.1",
        "Lee, Ann (Guest)",
        FIRST,
        "0:1:4.30 --> 0:1:9.0",
        "Bo Ek",
        LAST,
    ]
    document = read("a.docx", docx("".join(map(paragraph, lines))))
    assert document.sentences == [FIRST, LAST]
    assert [unit.place() for unit in document.units] == [
        {"speaker": "Lee, Ann (Guest)", "time": 0},
        {"speaker": "Bo Ek", "time": 64.03},
    ]


def test_slides_give_what_the_audience_sees(read, caplog):
    aside = '<a:xfrm><a:off x="950" y="0"/><a:ext cx="50" cy="50"/></a:xfrm>'
    group = f"<p:grpSp>{shape(FIRST)}{shape(SECRET, attributes='hidden=' + repr('1'))}</p:grpSp>"
    slides = [
        shape("Two Doctors") + group + shape("Plans", "title") + shape("1", "sldNum"),
        shape(SECRET),
        shape(SECRET, place=aside) + '<p:graphicFrame><a:relIds r:dm="art"/></p:graphicFrame>',
    ]
    files = {
        "ppt/slides/_rels/slide1.xml.rels": links(art="../art.xml"),
        "ppt/art.xml": f"<data><p><r><t>{LAST}</t></r></p></data>",
    }
    document = read("a.pptx", pptx(slides, hidden=[1], files=files))
    assert document.sentences == ["Plans", "Two Doctors", FIRST, LAST]
    assert [(unit.section, unit.page) for unit in document.units[2:]] == [
        ("Plans", 1),
        ("Plans", 3),
    ]
    assert "hidden slides are not read: 2" in caplog.text


def test_another_zip_is_refused(read):
    with pytest.raises(InputError, match="unknown format"):
        read("a.docx", zipped({"notes.txt": FIRST}))
