"""A report as a workbook: an overview, and the user's rows beside their labels."""

from collections import Counter
from collections.abc import Iterator
from itertools import chain
from typing import IO, Any

from ..display.shown import PALETTE
from ..reading.columns import Row
from ..writing import columns_of
from ..writing.result_rows import beside, own_rows, spread_out
from ..writing.workbooks import Workbook, workbook
from . import figures
from .labelled import LabelledTexts, Sentence
from .timeline import timeline

_NO_DOMAIN = "(no domain)"
_BLANK = "(blank, in no share)"
_MOST_CHARTED = 25
# A sheet holds a few more rows than this.
_SENTENCES_A_SHEET = 1_000_000
_STYLES = dict.fromkeys(["estimate", "low", "high"], "percent")
_STYLES |= dict.fromkeys(["words", "sentence"], "wrapped")


def write_workbook(stream: IO[bytes], name: str, report: Row, collection: LabelledTexts) -> None:
    with workbook(stream, name) as book:

        def add(title: str, rows: list[Row]) -> Any:
            return book.add_table(title, columns_of(rows), rows, _STYLES) if rows else None

        unit, groups = report["unit"], report["groups"].items()
        overview, rows = list(_counted(report, unit)), list(_rows(report, collection))
        _add_chart(book, add("Overview", overview), overview, report)
        book.add_table("Rows", columns_of(rows), rows)
        for start in range(0, len(collection.sentences), _SENTENCES_A_SHEET):
            title = f"Sentences {1 + start // _SENTENCES_A_SHEET}" if start else "Sentences"
            add(title, [*map(_sentence, collection.sentences[start : start + _SENTENCES_A_SHEET])])
        quoting = {"Summaries": _summaries, "Tone": _opinions, "No domain": _clusters}
        for title, quoted in quoting.items():
            quotations = list(quoted(report))
            _link_to_rows(add(title, quotations), quotations)
        add("Groups", [{"group": key} | row for key, one in groups for row in _counted(one, unit)])
        _add_timeline(book, report)
        add("Changes", [spread_out(change) for change in report["changes"]])


def _counted(counts: Row, unit: str) -> Iterator[Row]:
    for name, one in [*counts["domains"].items(), (_NO_DOMAIN, counts["other"])]:
        if found := one["estimate"]:
            size = {"estimate": found["share"], "low": found["low"], "high": found["high"]}
        else:
            size = {"rough size": figures.figure(counts, one, unit)}
        count = {f"{unit}s labelled": figures.labelled(counts, one, unit)[0]}
        words = {"words": ", ".join(one["words"])} if "words" in one else {}
        rating = {"mean rating": round(one["rating"], 2)} if one.get("rated") else {}
        yield {"domain": name} | size | count | figures.opinions(one) | rating | words
    if counts["blank"] and unit == "text":
        yield {"domain": _BLANK, "texts labelled": counts["blank"]}


def _add_timeline(book: Workbook, report: Row) -> None:
    """A row for each period, and a column for each line of the chart beside them."""
    if not (lines := timeline(report)[0]):
        return
    unit, is_checked = report["unit"], bool(report["other"]["estimate"])
    periods = {one.period: report["groups"][one.period] for one in next(iter(lines.values()))}
    columns = {f"{'share' if is_checked else 'rough size'} of {name}": name for name in lines}
    rows = [
        {"period": period}
        | {title: figures.size(one, one["domains"][name], unit) for title, name in columns.items()}
        for period, one in periods.items()
    ]
    styles = dict.fromkeys(columns, "percent" if is_checked else "tenths")
    sheet = book.add_table("Over time", columns_of(rows), rows, styles)
    chart = book.book.add_chart({"type": "line"})
    for column in range(1, len(lines) + 1):
        cells = {
            "name": [sheet.name, 0, column],
            "categories": [sheet.name, 1, 0, len(rows), 0],
            "values": [sheet.name, 1, column, len(rows), column],
        }
        chart.add_series(cells | {"line": {"color": PALETTE[(column - 1) % len(PALETTE)]}})
    chart.set_title({"name": f"Share of the {unit}s" if is_checked else "Rough sizes, unchecked"})
    chart.set_y_axis({"visible": is_checked, "major_gridlines": {"visible": is_checked}})
    chart.set_size({"width": 800, "height": 400})
    sheet.insert_chart(len(rows) + 2, 0, chart)


def _add_chart(book: Workbook, sheet: Any, overview: list[Row], report: Row) -> None:
    """Beside the table, under a note on what the figures rest on."""
    columns, unit, is_checked = columns_of(overview), report["unit"], "estimate" in overview[0]
    last = min(len(report["domains"]) + 1, _MOST_CHARTED)
    drawn = columns.index("estimate" if is_checked else f"{unit}s labelled")
    series = {
        "categories": [sheet.name, 1, 0, last, 0],
        "values": [sheet.name, 1, drawn, last, drawn],
        "fill": {"color": PALETTE[0]},
    }
    if is_checked:
        series["x_error_bars"] = {
            "type": "custom",
            "plus_values": [row["high"] - row["estimate"] for row in overview[:last]],
            "minus_values": [row["estimate"] - row["low"] for row in overview[:last]],
        }
    chart = book.book.add_chart({"type": "bar"})
    chart.add_series(series)
    chart.set_title({"name": f"Share of the {unit}s" if is_checked else "Rough sizes, unchecked"})
    chart.set_legend({"none": True})
    chart.set_x_axis({"visible": is_checked, "major_gridlines": {"visible": is_checked}})
    chart.set_y_axis({"reverse": True})
    chart.set_size({"height": 140 + 24 * last})
    notes = [*filter(None, [report["advice"], figures.standing(report)])]
    height = 76 * len(notes)
    sheet.insert_textbox(1, len(columns) + 1, "\n".join(notes), {"width": 480, "height": height})
    sheet.insert_chart(1, len(columns) + 1, chart, {"y_offset": height + 8})


def _sentence(sentence: Sentence) -> Row:
    text = sentence.text
    corrected = "yes" if sentence.is_corrected else "with its text" if text.is_corrected else ""
    found = {"domain_labels": sentence.labels, "corrected": corrected}
    return _quoted(sentence.cited()) | spread_out(found)


def _rows(report: Row, collection: LabelledTexts) -> Iterator[Row]:
    sources = [text.source for text in collection.texts]
    for row, text in zip(own_rows(sources), collection.texts, strict=True):
        counts = Counter(chain(*text.sentence_labels))
        by_domain = {name: counts[name] for name in report["domains"]}
        yield beside(row, spread_out({"domain_labels": text.labels, "domain_sentences": by_domain}))


def _summaries(report: Row) -> Iterator[Row]:
    for name, one in report["domains"].items():
        yield from ({"domain": name} | _quoted(sentence) for sentence in one["summary"])


def _opinions(report: Row) -> Iterator[Row]:
    for name, one in report["domains"].items():
        for side, title in figures.SIDES.items() if "tone" in one else ():
            quotations = map(_quoted, one["tone"][side]["summary"])
            yield from ({"domain": name, "tone": title} | quoted for quoted in quotations)


def _clusters(report: Row) -> Iterator[Row]:
    for one in report["other"]["clusters"]:
        counts = {"sentences": one["sentences"]}
        yield (
            {"name": one["name"], "words": ", ".join(one["words"])}
            | counts
            | _quoted(one["typical"])
        )


def _quoted(sentence: Row) -> Row:
    """Sheets count rows from 1, and the first is the header."""
    return {"sentence": sentence["text"], "id": sentence["id"], "row": sentence["document"] + 2}


def _link_to_rows(sheet: Any, quotations: list[Row]) -> None:
    for at, one in enumerate(quotations, start=1):
        place = f"internal:Rows!A{one['row']}"
        sheet.write_url(at, list(one).index("row"), place, string=f"row {one['row']}")
