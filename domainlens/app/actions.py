"""What the page's buttons do: from the values of its fields, to what it shows next."""

import html
import os
from base64 import b64encode
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from tempfile import TemporaryDirectory

import gradio

import domainlens

from ..display.pages import detection_page
from ..display.shown import Shown, best_first
from ..errors import InputError
from ..pipelines.summary_base import SummaryPipeline
from ..reading.file_documents import FileDocument
from ..reporting.report import Report
from ..reporting.sources import columns_for_groups
from .notices import telling
from .workspace import Table, Text, Workspace

# Words are highlighted in this much of the start. The report reaches all the sentences.
MOST_HIGHLIGHTED_TEXTS, _MOST_HIGHLIGHTED_SENTENCES = 50, 1000


@contextmanager
def _uploaded(space: Workspace, text_column: str) -> Iterator[list[FileDocument]]:
    with TemporaryDirectory() as folder, telling(folder + os.sep):
        yield space.read(folder, text_column.strip() or "text")


def take_files(space: Workspace, uploads: list[str] | None) -> tuple[None, str, str]:
    with telling():
        space.take(uploads or [])
    return None, "", ", ".join(space.files)


def list_columns(space: Workspace, text_column: str) -> gradio.Dropdown:
    with _uploaded(space, text_column) as texts:
        names = dict.fromkeys(name for row in columns_for_groups(texts) for name in row)
    ours = ("folder", text_column.strip().casefold())
    others = [name for name in names if name.strip().casefold() not in ours]
    return gradio.Dropdown(choices=[("nothing", ""), *others], value="")


def make_report(
    space: Workspace,
    pasted: str,
    by_line: bool,
    text_column: str,
    by: str,
    categories: str,
    exhaustive: bool,
    table: Table,
    progress: gradio.Progress = gradio.Progress(),  # noqa: B008  Gradio looks for this default.
    *,
    model: str | None,
) -> tuple[str, str, Table, str, gradio.Dropdown]:
    progress(0, "Reading")
    texts: Sequence[Text]
    if pasted.strip():
        lines = pasted.splitlines() if by_line else [pasted]
        texts = [
            {"id": f"text {at}", "text": one} for at, one in enumerate(lines, 1) if one.strip()
        ]
        by = ""
    else:
        with _uploaded(space, text_column) as texts:
            if not texts:
                raise InputError("Paste some text, or upload a file that has some.")
    with telling():
        options = {"by": by or None, "model": model, "exhaustive": exhaustive}
        space.fit(
            texts, categories, table, **options, progress=lambda step, done: progress(done, step)
        )
        progress(1, "Drawing")
        pages = (
            _frame(space.report.page(), "The report"),
            _frame(_highlighted(space.report), "The texts"),
        )
        domains = gradio.Dropdown(choices=[("any", ""), *space.report["domains"]], value="")
        return *pages, space.to_review(), "", domains


def _frame(page: str, title: str) -> str:
    """The page keeps its own styles and scripts, and cannot reach the app's."""
    return f'<iframe sandbox="allow-scripts" title="{title}" srcdoc="{html.escape(page)}"></iframe>'


def _highlighted(report: Report) -> str:
    shown, room = [], _MOST_HIGHLIGHTED_SENTENCES
    for text in report["texts"][:MOST_HIGHLIGHTED_TEXTS]:
        if sentences := text["sentences"][:room]:
            opening, room = text["text"][: sentences[-1]["end"]], room - len(sentences)
            result = report.detector({"text": opening}, level="word") | {"labels": text["labels"]}
            # A page colours domains in the order of their scores, and the report by their size.
            result["scores"] = {name: result["scores"][name] for name in report["domains"]}
            corrected = {one["start"]: one["labels"] for one in sentences}
            for sentence in result["sentences"]:
                sentence["labels"] = corrected.get(sentence["start"], sentence["labels"])
            shown.append(Shown(str(text["id"]), opening, result))
    return detection_page(shown)


def find_sentences(space: Workspace, table: Table, phrase: str) -> Table:
    with telling():
        space.note(table)
        return space.to_review(phrase)


def summarize(space: Workspace, query: str, domain: str, sentences: int) -> str:
    with telling():
        report = space.report
        texts = [getattr(text, "document", text) for text in space.texts]
        options = {"num_sentences": sentences} | ({"query": query} if query.strip() else {})
        if domain:
            parts = {"model": report.detector.model, "processor": report.detector.processor}
            pipeline = domainlens.pipeline("domain-summarization", **parts, domain=domain)
        else:
            pipeline = _summarizer()
        result = pipeline({"texts": texts} if texts[1:] else texts[0], **options)
    pairs = zip(result["sentences"], result["summary_text"].splitlines(), strict=True)
    lines = [
        f"{line}  [{report['texts'][one['document']]['id']}]" if texts[1:] else line
        for one, line in (best_first(result) if "query" in options else pairs)
    ]
    if not result.get("answered", bool(lines)):
        lines.insert(0, "No sentence bears on that." + " The nearest is:" * bool(lines))
    return "\n".join(lines)


@cache
def _summarizer() -> SummaryPipeline:
    return domainlens.pipeline("extractive-summarization")


def download(space: Workspace, name: str) -> str:
    with telling():
        return b64encode(space.export(name)).decode()
