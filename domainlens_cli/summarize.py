"""`domainlens summarize`."""

from pathlib import Path
from typing import Annotated, Any

from typer import BadParameter, Option

from . import options
from .results import Job

Domain = Annotated[str | None, Option(help="Summarize what the text says in this domain.")]
Source = Annotated[str | None, Option(help="The publication that the text is from, such as cnn.")]
Exact = Annotated[bool, Option("--exact", help="Use DetRank exactly as its paper has it.")]


def summarize(
    files: options.Files,
    domain: Domain = None,
    domains: options.DomainsFile = None,
    sentences: options.Sentences = None,
    words: options.Words = None,
    ratio: options.Ratio = None,
    source: Source = None,
    exact: Exact = False,
    model: options.Model = None,
    backend: options.Backend = None,
    dtype: options.Dtype = None,
    as_json: options.Json = False,
    html: options.Html = None,
    text_column: options.TextColumn = "text",
    encoding: options.Encoding = None,
    max_characters: options.MaxCharacters = None,
    language: options.Language = None,
    whole_page: options.WholePage = False,
    strip_html: options.StripHtml = False,
) -> None:
    """Summarize documents in their own sentences, in general or for one domain."""
    length = options.length_options(sentences, words, ratio)
    reading = options.reading(text_column, encoding, max_characters, whole_page, strip_html)
    job = Job(files, reading, as_json, html)
    running = options.given(
        backend=backend, dtype=dtype, language=language, max_characters=max_characters
    )

    from domainlens.io.display import Shown, showable
    from domainlens.io.pages import summary_page
    from domainlens.io.tables import is_table
    from domainlens.pipelines.loading import load_pipeline

    def display(document: Shown) -> None:
        lines = [" ".join(one["text"].split()) for one in document.result["sentences"]]
        if len(job.files) > 1 or is_table(job.files[0]):
            lines = [f"==> {document.title} <==", *lines, ""]
        print(showable("\n".join(lines)))

    task, model, chosen = summary_task(model, domain, domains, source, exact)
    pipeline = load_pipeline(task, model, **chosen, **length, **running)
    job.deliver(job.results(pipeline), summary_page, display)


def summary_task(
    model: str | None, domain: str | None, domains: Path | None, source: str | None, exact: bool
) -> tuple[str, str, dict[str, Any]]:
    """The task, model and options that the flags ask for. A detector with no domain is TextRank."""
    from domainlens.io.domains_file import read_domains
    from domainlens.pipelines.loading import is_detector

    if domain is None and domains is None and not exact and not (model and is_detector(model)):
        return "extractive-summarization", model or "summarizer-fast", {"source": source}
    if source is not None:
        raise BadParameter("--source is for general summaries, not for a domain or a detector.")
    chosen = {"domain": domain, "domains": domains and read_domains(domains), "exact": exact}
    return "domain-summarization", model or "detnet-fast", chosen
