import zipfile
from email.message import EmailMessage

import pytest
from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.figure import Figure

from domainlens import InputError
from domainlens.processing.document import as_document
from domainlens.reading.file_documents import read_document

FIRST, LAST = "The clinic opened on Monday.", "Its doctors treat ninety patients a week."


@pytest.fixture
def read(tmp_path):
    def read(name, content=None, **options):
        if content is not None:
            (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return as_document(read_document(tmp_path / name, **options))

    return read


@pytest.mark.parametrize("name", ["page.html", "page.txt"])
def test_a_page_gives_its_article_or_all_of_its_text(read, name):
    page = (
        "<!DOCTYPE html><script>alert(1)</script><div id=cookie-consent><p>We store cookies.</div>"
        f"<nav><a href=/>Home</a></nav><article><p>{FIRST}<h2>Staff</h2><p>{LAST}</article>"
    )
    article = read(name, page)
    assert (article.sentences, article.units[2].section) == ([FIRST, "Staff", LAST], "Staff")
    whole = read(name, page, whole_page=True)
    assert whole.sentences == ["We store cookies.", "Home", FIRST, "Staff", LAST]
    assert whole.units[1].kind == "boilerplate"


def test_a_page_that_is_no_article_is_read_whole(read):
    items = [f"Kettle {number} & lid" for number in range(9)]
    page = "".join(f"<li><a href=x>{item.replace('&', '&amp;')}</a>" for item in items)
    assert read("a.html", f"<main><ul>{page}</ul></main>").sentences == items


@pytest.mark.parametrize(
    "trap",
    ["<div>" * 3000, f"<img src='{'x' * 11_000_000}'>", "</article></body></html><html><body>"],
    ids=["depth", "picture", "second page"],
)
def test_a_page_is_not_cut_short(read, trap):
    page = f"<html><body><article><p>{FIRST}</p>{trap}<p>{LAST}</p>"
    assert read("a.html", page).sentences == [FIRST, LAST]


def test_a_page_names_its_encoding(read):
    page = '<meta charset="koi8-r"><p>Суд вынес решение.'
    assert read("a.html", page.encode("koi8-r")).text == "Суд вынес решение."


def test_a_pdf_runs_on_over_hyphens_notes_and_pages(read, tmp_path):
    bodies = [
        "The hospital will expand its treat-\nment of diabetes. The board has\n"
        "said that the old wing will not be",
        "closed before the new one is ready.\nWork starts in May.",
    ]
    with PdfPages(tmp_path / "a.pdf") as pdf:
        for number, body in enumerate(bodies, start=1):
            figure = Figure()
            figure.text(0.1, 0.95, f"Annual review, page {number}")
            figure.text(0.1, 0.8, "Plans" * (number == 1), size=16)
            figure.text(0.1, 0.7, body, va="top")
            figure.text(0.1, 0.2, "A note on it." * (number == 1), size=7)
            figure.text(0.5, 0.05, str(number))
            pdf.savefig(figure)
    document = read("a.pdf")
    assert [
        (text, unit.page) for text, unit in zip(document.sentences, document.units, strict=True)
    ] == [
        ("Plans", 1),
        ("The hospital will expand its treatment of diabetes.", 1),
        ("The board has said that the old wing will not be closed before the new one is ready.", 1),
        ("Work starts in May.", 2),
        ("A note on it.", 1),
    ]
    assert {unit.section for unit in document.units} == {"Plans"}


def test_figures_at_the_foot_of_each_page_are_no_running_line(read, tmp_path):
    with PdfPages(tmp_path / "a.pdf") as pdf:
        for text, total in [(FIRST, 40), (LAST, 75)]:
            figure = Figure()
            figure.text(0.1, 0.8, text)
            figure.text(0.1, 0.1, f"Total {total}")
            pdf.savefig(figure)
    assert read("a.pdf").sentences == [FIRST, "Total 40", LAST, "Total 75"]


def test_a_scanned_pdf_is_refused(read, tmp_path):
    figure = Figure()
    figure.figimage([[0, 1], [1, 0]])
    figure.savefig(tmp_path / "scan.pdf")
    with pytest.raises(InputError, match="scanned"):
        read("scan.pdf")


def test_word_gives_headings_line_breaks_and_notes(read, tmp_path):
    contents = {
        "styles": '<w:style w:styleId="Titre1"><w:name w:val="heading 1"/></w:style>',
        "document": '<w:p><w:pPr><w:pStyle w:val="Titre1"/></w:pPr><w:t>agenda</w:t></w:p>'
        "<w:p><w:t>bud</w:t><w:delText>x</w:delText><w:t>get</w:t><w:br/><w:t>staff</w:t></w:p>",
        "footnotes": f"<w:p><w:r><w:t>{FIRST}</w:t></w:r></w:p>",
        "endnotes": f"<w:p><w:r><w:t>{LAST}</w:t></w:r></w:p>",
    }
    with zipfile.ZipFile(tmp_path / "a.docx", "w") as archive:
        for name, content in contents.items():
            archive.writestr(f"word/{name}.xml", f'<w:{name} xmlns:w="w">{content}</w:{name}>')
    document = read("a.docx")
    assert document.sentences == ["agenda", "budget", "staff", FIRST, LAST]
    assert document.units[1].section == "agenda"


@pytest.mark.parametrize(("kind", "body"), [("plain", "Café {}"), ("html", "<p>Caf&eacute; {}")])
def test_mail_gives_its_subject_and_body(read, caplog, kind, body):
    message = EmailMessage()
    message["Subject"] = "Été"
    message.set_content(body.format(FIRST), kind, charset="latin-1", cte="base64")
    message.add_attachment(b"x", "application", "pdf", filename="plan.pdf")
    assert read("a.eml", bytes(message)).sentences == ["Été", f"Café {FIRST}"]
    assert "plan.pdf" in caplog.text


@pytest.mark.parametrize(
    ("cues", "expected"),
    [
        (["<i>It will", "close.</i> No.", "No."], [(None, "It will close."), *[(None, "No.")] * 2]),
        ([" \nwe<00:01.000><c> go</c>", "we go\n ", "we go\nhome"], [(None, "we go home")]),
        (["<v Ann>We go", "<v Ann>home", "<v Bo>yes"], [("Ann", "We go home"), ("Bo", "yes")]),
        (["Ann: We go", "Ann: home", "Bo: yes"], [("Ann", "We go home"), ("Bo", "yes")]),
        (["- go\n- no"], [(None, "go"), (None, "no")]),
    ],
)
def test_captions_give_what_is_said_once(read, cues, expected):
    timed = (f"{at}\n00:0{at}.000 --> 00:0{at}.900\n{cue}\n\n" for at, cue in enumerate(cues))
    document = read("a.vtt", f"WEBVTT\n\n{''.join(timed)}NOTE the end\n")
    speakers = [unit.speaker for unit in document.units]
    assert list(zip(speakers, document.sentences, strict=True)) == expected
