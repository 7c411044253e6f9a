"""`domainlens label`."""

import re
from collections.abc import Container
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Argument, BadParameter, Option

from . import options
from .console import notify, print_json, show
from .summarize import Domain, Exact, Source, summary_task

if TYPE_CHECKING:
    from domainlens.corpus.job import JobCounts

Inputs = Annotated[
    list[str],
    Argument(metavar="INPUT...", help="Files, folders or globs, here or at addresses like s3://."),
]
Output = Annotated[
    str, Argument(metavar="OUTPUT", help="The folder or address for data/ and rejects/.")
]
Level = Annotated[
    Literal["document", "sentence", "phrase", "word"],
    Option(help="The finest unit to report and to keep."),
]
Keep = Annotated[
    list[str] | None, Option(metavar="D,D", help="Keep only what is in one of these domains.")
]
Format = Annotated[
    Literal["jsonl", "csv", "parquet"], Option("--format", help="The output's format.")
]
Compression = Annotated[Literal["zstd", "gzip"] | None, Option(help="Compress the output.")]
Prefix = Annotated[str, Option(help="What the names of the added fields start with.")]
Summarize = Annotated[
    bool, Option("--summarize", help="Add a summary. Any other summary option implies this.")
]
SummaryModel = Annotated[str | None, Option(help="The model that summarizes.")]
Device = Annotated[Literal["cpu", "cuda"], Option(help="Where the models run.")]
Workers = Annotated[
    int | None, Option(min=1, help="Processes: by default one for each core, or one for a GPU.")
]
ExecutorKind = Annotated[Literal["local", "ray", "slurm"], Option(help="Where the workers run.")]
Sbatch = Annotated[
    list[str] | None, Option(metavar="NAME=VALUE", help="A Slurm option, such as partition=cpu.")
]
CountsAsJson = Annotated[bool, Option("--json", help="Print the counts as JSON.")]


def label(
    inputs: Inputs,
    output: Output,
    level: Level = "document",
    keep: Keep = None,
    domains: options.DomainsFile = None,
    threshold: options.Threshold = None,
    model: options.Model = None,
    backend: options.Backend = None,
    dtype: options.Dtype = None,
    device: Device = "cpu",
    output_format: Format = "jsonl",
    prefix: Prefix = "domain_",
    summarize: Summarize = False,
    domain: Domain = None,
    sentences: options.Sentences = None,
    words: options.Words = None,
    ratio: options.Ratio = None,
    source: Source = None,
    exact: Exact = False,
    summary_model: SummaryModel = None,
    workers: Workers = None,
    executor: ExecutorKind = "local",
    sbatch: Sbatch = None,
    as_json: CountsAsJson = False,
    text_column: options.TextColumn = "text",
    encoding: options.Encoding = None,
    max_characters: options.MaxCharacters = None,
    language: options.Language = None,
    whole_page: options.WholePage = False,
    strip_html: options.StripHtml = False,
    compression: Compression = None,
) -> None:
    """Label or filter a whole corpus. The same command resumes a job that was stopped."""
    length = options.length_options(sentences, words, ratio)
    if sbatch and executor != "slurm":
        raise BadParameter("--sbatch needs --executor slurm.")
    if device != "cpu" and executor != "local":
        raise BadParameter(f"--executor {executor} runs on CPUs, so it takes no --device {device}.")
    slurm_options = dict(map(_sbatch_option, sbatch or ()))

    from domainlens.corpus import DomainLabeler
    from domainlens.corpus.executors import Executor
    from domainlens.corpus.job import label_corpus
    from domainlens.labels.domains_file import read_domains

    summary = None
    if summarize or length or exact or domain or source or summary_model:
        _, _, chosen = summary_task(summary_model, domain, None, source, exact)
        chosen.pop("domains", None)  # A summary's domain is one of the labels' domains.
        summary = chosen | length | {"model": summary_model}
    defined = read_domains(domains) if domains else None
    labeler = DomainLabeler(
        model or "detnet-fast",
        level=level,
        domains=defined,
        threshold=threshold,
        keep=[name for names in keep or () for name in _domain_names(names, defined)],
        summary=summary,
        prefix=prefix,
        device=device,
        **options.given(
            backend=backend, dtype=dtype, language=language, max_characters=max_characters
        ),
    )
    reading = options.reading(text_column, encoding, max_characters, whole_page, strip_html)
    where = Executor(executor, workers, slurm_options)
    counts = label_corpus(inputs, output, labeler, reading, output_format, where, compression)
    print_json(counts) if as_json else _show_counts(counts, filtered=bool(keep))
    if counts["rejected"]:
        rejects = f"{output.rstrip('/')}/rejects"
        notify(f"Warning: {counts['rejected']:,} rejected. The reasons are in {rejects}")


def _domain_names(names: str, defined: Container[str] | None) -> list[str]:
    """A domain's own name may hold a comma."""
    return [names] if names in (defined or ()) else [name.strip() for name in names.split(",")]


def _sbatch_option(assignment: str) -> tuple[str, str]:
    match = re.fullmatch(r"(?:--)?(\w[\w-]*)(?:=(.*))?", assignment)
    if not match:
        raise BadParameter(f"--sbatch takes NAME=VALUE, not {assignment!r}.")
    if match[1] in ("array", "wait"):
        raise BadParameter(f"the job sets Slurm's {match[1]} itself. Use --workers for its size.")
    return match[1], match[2] or ""


def _show_counts(counts: "JobCounts", filtered: bool) -> None:
    from domainlens.display.terminal import table

    columns = ["labelled", "written"] if filtered else ["labelled"]
    rows = [
        (name, *(f"{figures[column]:,}" for column in columns))
        for name, figures in counts["domains"].items()
    ]
    show(table(["domain", *columns], rows))
    print(
        f"{counts['read']:,} rows read: {counts['written']:,} written, "
        f"{counts['filtered']:,} filtered out, {counts['rejected']:,} rejected."
    )
