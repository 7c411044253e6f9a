"""A report as one web page. Its texts travel as data, and are drawn only when asked for."""

from typing import Any

from ..display.pages import render
from ..display.shown import PALETTE, showable, with_gaps
from ..reading.columns import Row
from . import figures
from .timeline import timeline

# Grey is kept for what is in no domain.
_GREY = "#8c8c8c"
_COLOURS = [colour for colour in PALETTE if colour != _GREY]


def report_page(report: Row) -> str:
    """The page numbers its topics: the domains, then "no category", then each cluster of that."""
    domains = {name: at for at, name in enumerate(report["domains"])}
    groups = {name: at for at, name in enumerate(report["groups"])}
    clusters = [one["name"] for one in report["other"]["clusters"]]
    names = [*domains, "no category", *(f"no category: {words}" for words in clusters)]
    colours = [_COLOURS[at % len(_COLOURS)] for at in domains.values()]
    data = {
        "names": list(map(showable, names)),
        "colours": colours + [_GREY] * (1 + len(clusters)),
        "none": len(domains),
        "unit": report["unit"],
        "texts": [_text(one, domains, groups) for one in report["texts"]],
    }
    lines, top = timeline(report)
    return render(
        "report.html", report=report, data=data, figures=figures, lines=lines, lines_top=top
    )


def _text(text: Row, domains: dict[str, int], groups: dict[str, int]) -> list[Any]:
    """Cut into pieces here, because JavaScript counts an emoji as two characters."""
    none = len(domains)
    pieces = [showable(piece) for piece, _ in with_gaps(text["text"], text["sentences"])]
    topics = [
        [domains[name] for name in one["labels"]] or [none, none + 1 + one["cluster"]]
        for one in text["sentences"]
    ]
    labels = [domains[name] for name in text["labels"]] or [none]
    phrases = {
        at: [
            [showable(piece), [domains[name] for name in phrase["labels"]] if phrase else []]
            for piece, phrase in with_gaps(text["text"], one["phrases"], one["start"], one["end"])
        ]
        for at, one in enumerate(text["sentences"])
        if "phrases" in one
    }
    group = groups.get(text.get("group", ""))
    return [showable(str(text["id"])), group, labels, pieces, topics, phrases]
