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
from .labelled import LabelledTexts

_NO_DOMAIN = "(no domain)"
_MOST_CHARTED = 25
_STYLES = {"share": "percent", "words": "wrapped", "sentence": "wrapped"}


def write_workbook(stream: IO[bytes], name: str, report: Row, collection: LabelledTexts) -> None:
    with workbook(stream, name) as book:

        def add(title: str, rows: list[Row]) -> Any:
            return book.add_table(title, columns_of(rows), rows, _STYLES) if rows else None

        overview, rows = list(_counted(report)), list(_rows(report, collection))
        _add_chart(book, add("Overview", overview), overview)
        book.add_table("Rows", columns_of(rows), rows)
        for title, quoted in {"Summaries": _summaries, "No domain": _clusters}.items():
            quotations = list(quoted(report))
            _link_to_rows(add(title, quotations), quotations)
        groups = report["groups"].items()
        add("Groups", [{"group": key} | row for key, one in groups for row in _counted(one)])


def _counted(counts: Row) -> Iterator[Row]:
    for name, one in [*counts["domains"].items(), (_NO_DOMAIN, counts["other"])]:
        words = {"words": ", ".join(one["words"])} if "words" in one else {}
        yield {"domain": name} | {k: one[k] for k in ("documents", "sentences", "share")} | words


def _add_chart(book: Workbook, sheet: Any, overview: list[Row]) -> None:
    last, shares = min(len(overview), _MOST_CHARTED), list(overview[0]).index("share")
    chart = book.book.add_chart({"type": "bar"})
    chart.add_series(
        {
            "categories": [sheet.name, 1, 0, last, 0],
            "values": [sheet.name, 1, shares, last, shares],
            "fill": {"color": PALETTE[0]},
        }
    )
    chart.set_title({"name": "Share of the sentences"})
    chart.set_legend({"none": True})
    chart.set_y_axis({"reverse": True})
    chart.set_size({"height": 140 + 24 * last})
    sheet.insert_chart(1, len(overview[0]) + 1, chart)


def _rows(report: Row, collection: LabelledTexts) -> Iterator[Row]:
    sources = [text.source for text in collection.texts]
    for row, text in zip(own_rows(sources), collection.texts, strict=True):
        counts = Counter(chain(*text.sentence_labels))
        by_domain = {name: counts[name] for name in report["domains"]}
        yield beside(row, spread_out({"domain_labels": text.labels, "domain_sentences": by_domain}))


def _summaries(report: Row) -> Iterator[Row]:
    for name, one in report["domains"].items():
        yield from ({"domain": name} | _quoted(sentence) for sentence in one["summary"])


def _clusters(report: Row) -> Iterator[Row]:
    for one in report["other"]["clusters"]:
        counts = {"sentences": one["sentences"], "share": one["share"]}
        yield {"words": ", ".join(one["words"])} | counts | _quoted(one["typical"])


def _quoted(sentence: Row) -> Row:
    """Sheets count rows from 1, and the first is the header."""
    return {"sentence": sentence["text"], "id": sentence["id"], "row": sentence["document"] + 2}


def _link_to_rows(sheet: Any, quotations: list[Row]) -> None:
    for at, one in enumerate(quotations, start=1):
        place = f"internal:Rows!A{one['row']}"
        sheet.write_url(at, list(one).index("row"), place, string=f"row {one['row']}")
