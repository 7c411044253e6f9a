"""`domainlens evaluate`."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Annotated

from typer import Argument, BadParameter, Option

from . import options
from .console import print_json, show

if TYPE_CHECKING:
    from domainlens.reading.columns import Row


def evaluate(
    model: Annotated[str, Argument(metavar="MODEL", help=options.MODEL_HELP)],
    data: options.Data,
    split: Annotated[str, Option(help="The split to score, of data that has splits.")] = "test",
    as_json: options.Json = False,
    backend: options.Backend = None,
    dtype: options.Dtype = None,
    device: options.Device = None,
    domains: options.DomainsFile = None,
    sentences: options.Sentences = None,
    words: options.Words = None,
    ratio: options.Ratio = None,
    text_column: options.TextColumn = "text",
    labels_column: options.LabelsColumn = "labels",
    label_separator: options.LabelSeparator = ";",
    summary_column: options.SummaryColumn = "summary",
    source_column: options.SourceColumn = "source",
    encoding: options.Encoding = None,
) -> None:
    """Score a detector by macro-F1, or a summarizer by ROUGE beside Lead and the oracle."""
    length = options.length_options(sentences, words, ratio)
    running = options.given(backend=backend, dtype=dtype, device=device)

    from domainlens.evaluation.scoring import detection_report, summary_report, summary_scores
    from domainlens.labels.cells import LabelReader
    from domainlens.labels.domains_file import read_domains
    from domainlens.labels.references import LabelledRows, SummaryRows
    from domainlens.pipelines.loading import is_detector, load_pipeline

    if is_detector(model):
        if length:
            raise BadParameter(f"length options are for summarizers, and {model} is a detector.")
        defined = domains and read_domains(domains)
        detect = load_pipeline("domain-detection", model, domains=defined, **running)
        known = list(defined or detect.model.config.scored_domains)
        labels = LabelReader(known, label_separator, is_ordered=bool(defined))
        labelled = LabelledRows(data, labels, text_column, labels_column, encoding, split)
        labelled.check_known(known)
        report, tables = detection_report(detect, _with_progress(labelled)), _detection_tables
    else:
        if domains:
            raise BadParameter(f"--domains is for detectors, and {model} is a summarizer.")
        summarize = load_pipeline("extractive-summarization", model, **running)
        rows = SummaryRows(data, text_column, summary_column, source_column, encoding, split)
        scores = summary_scores(summarize, _with_progress(rows), **length or {"num_sentences": 3})
        report, tables = summary_report(scores), _summary_tables
    print_json(report) if as_json else tables(report)


def _with_progress(rows: Iterable["Row"]) -> Iterable["Row"]:
    from tqdm.auto import tqdm

    return tqdm(rows, desc="Scoring", unit=" documents", delay=2, leave=False)


def _detection_tables(report: "Row") -> None:
    from domainlens.display.terminal import table

    for level, scores in report.items():
        rows = [(name, *figures.values()) for name, figures in scores["domains"].items()]
        title = f"{scores['count']} {level}: macro-F1 {scores['macro_f1']:.2f}"
        show(table(["domain", "precision", "recall", "F1", "support"], rows, title))


def _summary_tables(report: "Row") -> None:
    from domainlens.display.terminal import table
    from domainlens.evaluation.scoring import SUMMARY_SYSTEMS

    for name, scores in [("overall", report["overall"]), *report["sources"].items()]:
        rows = [(system, *scores[system].values()) for system in SUMMARY_SYSTEMS]
        title = f"{name}: {scores['count']} documents"
        show(table(["system", "ROUGE-1", "ROUGE-2", "ROUGE-Lsum"], rows, title))
