import pytest

from domainlens.datasets_scripts.mediawiki.site import Site
from domainlens.datasets_scripts.mediawiki.wikitext import to_prose

ENGLISH, CHINESE = Site("en", {6: "Fails", 14: "Kategoreja"}), Site("zh", {})


@pytest.mark.parametrize(
    ("wikitext", "text"),
    [
        ("'''A''' ''[[b|c]]'' [[dog]]s &amp; [[:Category:D]]", "A c dogs & D"),
        ('A<ref name="x" /> b<ref>{{cite|[[c]]}}</ref>.<!-- [[d -->', "A b."),
        ("{{Infobox\n|a={{b|c}}\n}}\nA{{#if:x|y}} b.__NOTOC__", "A b."),
        ("A ({{IPA|x}}; {{lang|fr|[[b|c]]}}) ({{respell|d}}).", "A (c)."),
        ("{{convert|3|to|5|km|mi}} or {{nowrap|{{formatnum:12}} m}}", "3 to 5 km or 12 m"),
        ("{{convert|6|ft|4|in|cm|0}}, {{convert|10|to(-)|20|km|1}}", "6 ft 4 in, 10 to 20 km"),
        ("{{convert|22|e6acre|km2}}, {{cvt|5|sqmi|0|km2}}", "22 million acres, 5 sq mi"),
        ("{{val|6.2|e=18}} at {{val|3|u=m|up=s}}", "6.2×10^18 at 3 m/s"),
        ("{{As of|2009}}, and {{as of|2010|lc=y}}", "As of 2009, and as of 2010"),
        ("{{quote|text=A b.|sign=C}} {{cquote|D e.|F}}", "A b. D e."),
        ("The ''Iliad'''s hero, two '''ship'''s", "The Iliad's hero, two ships"),
        ("If x<y and z>w<br />", "If x<y and z>w"),
        ("A<ref>b\n\nC<ref>d</ref>", "Ab\n\nC"),
        ("A<table><tr><td><table>b</table>c</td></tr></table>D", "A\n\nD"),
        ("{|\n| a\n</table>\nB", "B"),
        ("A [[Fails:a.jpg|thumb|Of [[b]].]][[Attēls:a.png|thumb|c]]d", "A d"),
        ("A. [[Kategoreja:B]] [[Category:C]] [[fr:D]]\n[[Kategorija:E]]", "A."),
        ("[[Alien: Covenant]] is a film.", "Alien: Covenant is a film."),
        ("A\n{| class=x\n|\n{|\n| b\n|}\n| c\n|}\nD", "A\n\nD"),
        ("A\n{|\n| b\n{{end}}\n== C ==\nD", "A\n\nD"),
        ("[http://a.example B c] [http://a.example] d http://a.example/e.", "B c d."),
        ("A<br/>b <span style='c'>d</span> <math>e^{f}</math>, 1 < 2", "A b d, 1 < 2"),
        ("A\nb\n* c\n#: d\n\nE", "A b\n\nc\n\nd\n\nE"),
        ("A\n==See also==\n* B\n===C===\nD\n==E==\nF", "A\n\nF"),
    ],
)
def test_markup_is_removed(wikitext, text):
    assert to_prose(wikitext, ENGLISH).text == text


def test_chinese_variants_and_aliases():
    wikitext = (
        "-{H|zh-cn:甲;zh-tw:乙}--{zh-tw:電腦; zh-cn:电脑}-是{{lang|zh|-{机器}-}}。[[分類:丙]]"
    )
    assert to_prose(wikitext, CHINESE).text == "电脑是机器。"


def test_the_lead_ends_at_the_first_heading_and_broken_lines_are_counted():
    assert to_prose("A\n\nB\n== C ==\nD ]] e\n\nF", ENGLISH) == ("A\n\nB\n\nF", "A\n\nB", 1)
    assert to_prose("== A ==\nB", ENGLISH).lead == ""
