"""Results as one self-contained web page, after the DetNet paper's Figure 4."""

from collections.abc import Sequence

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from .shown import (
    PALETTE,
    Shown,
    best_first,
    disagreement,
    domain_shares,
    showable,
    telling_phrases,
    with_gaps,
    words_within,
)

# With the colours, these tell domains apart for readers who cannot tell the colours apart.
_UNDERLINES = ["solid", "dashed", "dotted", "double", "wavy"]
_UNDERLINES += [f"overline {style}" for style in _UNDERLINES]

_TEMPLATES = Environment(
    loader=PackageLoader("domainlens.display"),
    autoescape=True,
    undefined=StrictUndefined,
    finalize=lambda value: value if isinstance(value, Markup) else showable(str(value)),
)
_TEMPLATES.globals.update(
    with_gaps=with_gaps,
    telling_phrases=telling_phrases,
    words_within=words_within,
    domain_shares=domain_shares,
    disagreement=disagreement,
    best_first=best_first,
    zip=zip,
    by_start=lambda spans: {span["start"]: span for span in spans},
)
_TEMPLATES.policies["json.dumps_kwargs"] = {"ensure_ascii": False, "separators": (",", ":")}


def render(template: str, **values: object) -> str:
    return _TEMPLATES.get_template(template).render(**values)


def detection_page(documents: Sequence[Shown]) -> str:
    """Sentences and words shaded by score, under a legend that filters by domain."""
    results = [document.result for document in documents]
    sentences = [sentence for result in results for sentence in result["sentences"]]
    parts = [
        one for each in sentences for kind in ("phrases", "words") for one in each.get(kind, ())
    ]
    used = {label for span in (*sentences, *parts) for label in span["labels"]}
    order = dict.fromkeys(name for result in results for name in result["scores"])
    shares = domain_shares(results)
    domains = {
        name: {
            "index": index,
            "colour": PALETTE[index % len(PALETTE)],
            "underline": _UNDERLINES[index % len(_UNDERLINES)],
            "share": shares.get(name, 0.0),
        }
        for index, name in enumerate(name for name in order if name in used)
    }
    return render("detection.html", documents=documents, domains=domains)


def summary_page(documents: Sequence[Shown], query: str | None = None) -> str:
    """Each summary, then its sentences marked where they stand in the text."""
    return render("summary.html", documents=documents, query=query)


def together_page(documents: Sequence[Shown], query: str | None = None) -> str:
    """One summary of many texts. Each of `documents` is shown for one sentence of it."""
    return render("together.html", documents=documents, query=query)
