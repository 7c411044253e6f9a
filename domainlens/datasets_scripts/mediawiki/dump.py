"""Stream the pages of a pages-articles dump."""

from collections.abc import Generator, Iterator, Sequence
from contextlib import closing
from typing import NamedTuple
from xml.etree.ElementTree import Element, ParseError, iterparse

from ...errors import InputError
from .dump_files import DumpFile, open_dump
from .site import Site

_LANGUAGE = "{http://www.w3.org/XML/1998/namespace}lang"


class Page(NamedTuple):
    id: int
    namespace: int
    title: str
    wikitext: str
    redirect: str | None


def read_site(parts: Sequence[DumpFile]) -> Site:
    """The wiki that a dump is of. Each of its parts opens by describing it."""
    site = _site_of(parts[0])
    for part in parts[1:]:
        if _site_of(part) != site:
            raise InputError(f"{part.name} and {parts[0].name} are not parts of one wiki's dump.")
    return site


def read_pages(parts: Sequence[DumpFile], site: Site, task: str) -> Iterator[Page]:
    """Yield each page's last revision. A title comes without its namespace."""
    for part in parts:
        yield from _pages_of(part, site, task)


def _site_of(file: DumpFile) -> Site:
    with closing(_children(file, "Opening")) as children:
        root, first = next(children, (None, None))
    if root is None or first is None or not first.tag.endswith("siteinfo"):
        raise InputError(f"{file.name} is not a MediaWiki dump: it has no <siteinfo> at its start.")
    names = first.iterfind("{*}namespaces/{*}namespace")
    try:
        namespaces = {int(one.get("key", 0)): one.text or "" for one in names}
    except ValueError as error:
        raise InputError(f"{file.name} has a <namespace> whose key is not a number.") from error
    return Site(root.get(_LANGUAGE, ""), namespaces, first.findtext("{*}case") != "case-sensitive")


def _pages_of(file: DumpFile, site: Site, task: str) -> Iterator[Page]:
    pages = (one for _, one in _children(file, task) if one.tag.rpartition("}")[2] == "page")
    for number, page in enumerate(pages, start=1):
        title = page.findtext("{*}title") or ""
        try:
            id_ = int(page.findtext("{*}id", ""))
            namespace = int(page.findtext("{*}ns") or site.locate(title)[0])  # Old dumps have none.
            wikitext = page.findall("{*}revision/{*}text")[-1].text or ""
        except (ValueError, IndexError) as error:
            where = f"{file.name}, page {number} ({title!r})"
            raise InputError(f"{where} lacks a valid <id>, <ns> or <text>.") from error
        redirect = page.find("{*}redirect")
        target = None if redirect is None else redirect.get("title", "")
        yield Page(
            id_, namespace, title.partition(":")[2] if namespace else title, wikitext, target
        )


def _children(file: DumpFile, task: str) -> Generator[tuple[Element, Element], None, None]:
    """The root with each of its children, which are then dropped so that memory stays flat."""
    with open_dump(file, task) as stream:
        try:
            events = iterparse(stream, ("start", "end"))
            _, root = next(events)
            depth = 0
            for event, element in events:
                depth += 1 if event == "start" else -1
                if event == "end" and depth == 0:
                    yield root, element
                    root.remove(element)
        except ParseError as error:
            raise InputError(f"{file.name} is cut short or is not XML: {error}.") from error
