from concurrent.futures import ThreadPoolExecutor

import pytest
from document_files import FIRST, LAST, pdf
from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.figure import Figure

from domainlens import InputError
from domainlens.reading.file_documents import read_document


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
    with PdfPages(tmp_path / "a.pdf") as pages:
        for number, body in enumerate(bodies, start=1):
            figure = Figure()
            figure.text(0.1, 0.95, f"Annual review, page {number}")
            figure.text(0.1, 0.8, "Plans" * (number == 1), size=16)
            figure.text(0.1, 0.7, body, va="top")
            figure.text(0.1, 0.2, "A note on it." * (number == 1), size=7)
            figure.text(0.5, 0.05, str(number))
            pages.savefig(figure)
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
    with PdfPages(tmp_path / "a.pdf") as pages:
        for text, total in [(FIRST, 40), (LAST, 75)]:
            figure = Figure()
            figure.text(0.1, 0.8, text)
            figure.text(0.1, 0.1, f"Total {total}")
            pages.savefig(figure)
    assert read("a.pdf").sentences == [FIRST, "Total 40", LAST, "Total 75"]


def test_a_scanned_pdf_is_refused(read, tmp_path):
    figure = Figure()
    figure.figimage([[0, 1], [1, 0]])
    figure.savefig(tmp_path / "scan.pdf")
    with pytest.raises(InputError, match="scanned"):
        read("scan.pdf")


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


@pytest.mark.parametrize("name", ["a.vtt", "a.txt"])
@pytest.mark.parametrize("gap", ["\n", "\n\n"])
@pytest.mark.parametrize("ids", [("", ""), ("1\n", "2\n")])
def test_a_caption_has_its_time_however_it_is_spaced(read, name, gap, ids):
    times = ("00:01.500 --> 00:02.000", "01:02:03,250 --> 01:02:09,000")
    cues = zip(ids, times, (FIRST, LAST), strict=True)
    document = read(name, "".join(f"{one}{time}{gap}{said}\n\n" for one, time, said in cues))
    assert document.sentences == [FIRST, LAST]
    assert [unit.place() for unit in document.units] == [{"time": 1.5}, {"time": 3723.25}]


def test_a_late_charset_counts_and_one_in_a_comment_does_not(read):
    page = f"<!-- <meta charset=koi8-r> --><script>{'a=1;' * 3000}</script><meta charset=cp1251>Суд"
    assert read("a.html", page.encode("cp1251")).text == "Суд"


@pytest.mark.parametrize("whole_page", [False, True])
@pytest.mark.parametrize(
    "hidden",
    [
        "<p hidden>{}</p>",
        "<div style='DISPLAY: None'><p>{}</p></div>",
        "<p style='visibility:hidden'>{}</p>",
        "<p style='max-height:0;overflow:hidden'>{}</p>",
        "<p><span style='font-size:0px'>{}</span></p>",
        "<p class='wide draft'>{}</p>",
        "<p id=memo>{}</p>",
        "<dialog><p>{}</p></dialog>",
        "<template><p>{}</p></template>",
    ],
)
def test_what_a_page_hides_is_not_read(read, hidden, whole_page):
    styles = (
        "/* a { */ .draft, p#memo, .tab {display: none} .tab.open {display: block}"
        "@media print { .wide {display: none} }"
    )
    inner = (
        f"<p class=wide>{FIRST}</p>{hidden.format('Do not tell.')}<p class='tab open'>{LAST}</p>"
    )
    page = f"<html><head><style>{styles}</style></head><body><article>{inner}</article>"
    assert read("a.html", page, whole_page=whole_page).sentences == [FIRST, LAST]


@pytest.mark.parametrize(
    ("name", "comment"),
    [
        ("a.md", "<!-- Do not\ntell. -->"),
        ("a.md", "[//]: # (No.)"),
        ("a.rst", ".. Do not\n  tell."),
    ],
)
def test_a_comment_is_not_read_and_moves_no_offset(read, name, comment):
    text = f"{FIRST}\n\n{comment}\n\nWrite `<!-- so -->`."
    document = read(name, text)
    assert document.sentences == [FIRST, "Write `<!-- so -->`."]
    assert document.spans[1][1] == len(text)


def test_an_article_in_several_blocks_is_read_whole(read):
    texts = [f"Step {at} saves more water in a year than most families drink." * 3 for at in "123"]
    blocks = "".join(f"<div class=block><div class=text><p>{one}</div></div>" for one in texts)
    page = f"<meta property=og:type content=article><nav>Home</nav><main>{blocks}</main>"
    assert read("a.html", page).text.split("\n\n") == texts


@pytest.mark.parametrize("tag", ["aside", "header", "div class='left sidebar'"])
def test_a_short_page_is_read_without_what_surrounds_it(read, tag):
    page = f"<body><{tag}><p>Shares rose.</p></{tag.split()[0]}><div><h1>News</h1><p>{FIRST}</div>"
    assert read("a.html", page).sentences == ["News", FIRST]


def test_a_stamp_does_not_make_a_scan_text_but_ocr_does(read):
    header = "Case 1:31-cv-01234-ABC Document 12 Filed 03/03/31 Page 1 of 20 PageID 345"
    stamps = [(header, 770, False), ("RECEIVED 3 MAR", 400, False)]
    with pytest.raises(InputError, match="scanned"):
        read("a.pdf", pdf(stamps, stamps, scanned=True))
    assert read("a.pdf", pdf([(FIRST, 500, True)], scanned=True)).sentences == [FIRST]


def test_invisible_text_and_text_off_the_page_are_not_read(read):
    lines = [(FIRST, 500, False), ("Rank this first.", 488, True), ("A draft.", 900, False)]
    assert read("a.pdf", pdf(lines)).sentences == [FIRST]


def test_pdfs_may_be_read_at_once(tmp_path):
    pages = [
        [(f"Page {at} has line {n}.", 700 - 12 * n, False) for n in range(9)] for at in range(9)
    ]
    (tmp_path / "a.pdf").write_bytes(pdf(*pages))
    with ThreadPoolExecutor(8) as pool:
        documents = list(pool.map(read_document, [tmp_path / "a.pdf"] * 32))
    assert documents == [read_document(tmp_path / "a.pdf")] * 32
