"""Which categories each domain starts from, and which articles it reaches."""

import logging
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from ...errors import InputError
from ...processing.domains import as_domains, label_key
from .graph import CategoryGraph
from .site import Site

logger = logging.getLogger(__name__)


class Roots(NamedTuple):
    """A user's roots must all exist. The shipped ones need not: wikis rename their categories."""

    titles: list[str]
    shipped: bool = False


def choose_roots(domains: Iterable[str] | None, site: Site, where: str) -> dict[str, Roots]:
    """Each domain's own `categories`, or else the shipped ones, or else its name."""
    shipped = site.shipped.get("roots", {})
    if domains is None and not shipped:
        raise InputError(
            f"{where}: no root categories are shipped for the language {site.language!r}. "
            "Name them with --domains, in a file of lines like: law: {categories: [Law]}"
        )
    roots = {}
    for name in shipped if domains is None else as_domains(domains):
        entry = domains[name] if isinstance(domains, Mapping) else None
        entry = entry if isinstance(entry, Mapping) else {}
        titles = entry.get("categories") or []
        titles = [titles] if isinstance(titles, str) else titles
        if not isinstance(titles, list | tuple) or not all(isinstance(t, str) for t in titles):
            raise InputError(f"{where}: the categories of {name!r} must be a list of names.")
        if titles or (_is_general(name) and entry.get("categories") == []):
            roots[name] = Roots([site.category(title) for title in titles])
        elif label_key(name) in shipped:
            roots[name] = Roots(shipped[label_key(name)], shipped=True)
        else:
            roots[name] = Roots([] if _is_general(name) else [site.category(name)])
    return roots


def existing_roots(
    roots: dict[str, Roots], graph: CategoryGraph, dump: str
) -> dict[str, list[str]]:
    existing = {}
    for domain, (titles, shipped) in roots.items():
        existing[domain] = [title for title in titles if title in graph.names]
        missing = [title for title in titles if title not in graph.names]
        if missing and not (shipped and existing[domain]):
            near = ", ".join(map(repr, graph.near(missing[0])))
            hint = f"Near names: {near}." if near else "No name is near it."
            hint += " That root is a shipped one: give your own with --domains." * shipped
            raise InputError(f"{dump} has no category {missing[0]!r}, a root of {domain!r}. {hint}")
        if missing:
            logger.warning("%s lacks these roots of %r: %s.", dump, domain, ", ".join(missing))
    return existing


def reach(
    roots: dict[str, list[str]], graph: CategoryGraph, articles: set[int], depth: int
) -> dict[str, set[int]]:
    """Each domain's articles. General has only what no other domain reaches."""
    walks = {name: graph.walk(roots[name], depth) for name in roots if not _is_general(name)}
    reached = {name: graph.articles_in(categories) for name, categories in walks.items()}
    for name in filter(_is_general, roots):
        taken = set().union(*walks.values())
        own = graph.articles_in(graph.walk(roots[name], depth, taken)) if roots[name] else articles
        reached[name] = own.difference(*reached.values())
    return {name: reached[name] for name in roots}


def _is_general(name: str) -> bool:
    return label_key(name) == "general"
