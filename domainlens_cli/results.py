"""Run a pipeline over the user's files, and deliver its results in the form that was asked for."""

from collections.abc import Callable, Iterable, Iterator
from itertools import tee
from pathlib import Path
from typing import TYPE_CHECKING, Any

from typer import BadParameter

from .console import notify, print_json

if TYPE_CHECKING:
    from domainlens.io.documents import FileDocument
    from domainlens.io.files import Reading

Results = Iterable[tuple["FileDocument", Any]]


class Job:
    """Making one finds the files, so that a wrong name is told before a model is loaded."""

    def __init__(
        self, inputs: list[str], reading: "Reading", as_json: bool, html: Path | None
    ) -> None:
        from domainlens.io.folders import find_files

        if as_json and html:
            raise BadParameter("give --json or --html, not both.")
        self.files, self.reading = find_files(inputs), reading
        self.as_json, self.html = as_json, html
        if html and any(html.resolve() == Path(file).resolve() for file in self.files):
            raise BadParameter(f"--html would overwrite the input {html}.")

    def documents(self) -> Iterator["FileDocument"]:
        from domainlens.io.documents import read_documents

        return read_documents(self.files, self.reading)

    def results(self, pipeline: Callable[[Iterator[Any]], Iterator[Any]]) -> Results:
        documents, copies = tee(self.documents())
        return zip(documents, pipeline(one.document for one in copies), strict=True)

    def deliver(
        self, results: Results, page: Callable[[list[Any]], str], display: Callable[[Any], None]
    ) -> None:
        from domainlens.io.display import Shown
        from domainlens.io.documents import full_text

        shown = (Shown(one.title, full_text(one.document), result) for one, result in results)
        if self.as_json:
            for one, result in results:
                print_json(one.place | result)
        elif self.html:
            write_page(self.html, page(list(shown)))
        else:
            for document in shown:
                display(document)


def write_page(path: Path, content: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(content, encoding="utf-8")
    notify(f"Wrote {path}")
