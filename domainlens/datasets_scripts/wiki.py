"""Wiki-en and Wiki-zh (Xu and Lapata 2019), or the same from any wiki and any domains."""

import heapq
import os
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import partial

from ..errors import InputError
from ..labels.domains_file import read_entries
from ..reading.columns import Row
from .builder import TEXT, TEXTS, CorpusBuilder, split_for, stable_hash
from .mediawiki.categories import check_tables, read_graph
from .mediawiki.dump import read_pages, read_site
from .mediawiki.dump_files import DumpFile, fetch
from .mediawiki.roots import choose_roots, existing_roots, reach
from .mediawiki.site import Site
from .mediawiki.sql import SqlTable
from .mediawiki.wikitext import to_prose
from .split_files import Input, as_inputs


class Wiki(CorpusBuilder):
    """Reads a dump twice: for its category graph, then for the text of the sampled articles.

    Args:
        dump: A pages-articles dump, or each of its parts, as paths or URLs.
        domains: A domains file or its content. English and Chinese have the seven by default.
        depth: How many levels of subcategories to follow.
        cap: The most articles to sample for each domain.
        seed: The same seed gives the same corpus.
        sql: The tables to take the categories from, in place of the wikitext.
    """

    TITLE = "Wiki articles by domain"
    DESCRIPTION = (
        "Articles labelled with every domain whose root categories reach them, after Xu and "
        "Lapata (2019). `lead` is the text before the first heading. The text keeps its wiki's "
        "licence, which for Wikipedia is CC BY-SA."
    )
    COLUMNS = {"id": TEXT, "title": TEXT, "text": TEXT, "lead": TEXT, "labels": TEXTS}  # noqa: RUF012

    def __init__(
        self,
        dump: Input | Iterable[Input],
        domains: Input | Iterable[str] | None = None,
        depth: int = 3,
        cap: int = 5000,
        seed: int = 0,
        sql: Input | Iterable[Input] = (),
    ) -> None:
        if depth < 0 or cap < 1:
            raise InputError("The depth must be at least 0, and the cap at least 1.")
        self.parts, self.sql = as_inputs(dump), as_inputs(sql)
        if not self.parts:
            raise InputError("Give a dump, or its parts.")
        self.dump = ", ".join(self.parts)
        self.domains_origin = self.dump
        if isinstance(domains, str | os.PathLike):
            self.domains_origin, domains = os.fspath(domains), read_entries(domains)
        self.domains = domains
        name = ", ".join(os.path.basename(one.partition("?")[0]) for one in self.parts)  # noqa: PTH119
        super().__init__(self.dump, dump=name, depth=depth, cap=cap, seed=seed, sql=bool(self.sql))

    def rows(self) -> Iterator[tuple[str, Row]]:
        dump = [fetch(part, self.scratch) for part in self.parts]
        site = read_site(dump)
        sample = self._sample(dump, site)
        counts: Counter[str] = Counter()
        texts: set[int] = set()
        for page in read_pages(dump, site, "Articles"):
            if (labels := sample.get(page.id)) is None:
                continue
            text, lead, broken_lines = to_prose(page.wikitext, site)
            if broken_lines:
                self.notes["lines left out for their unbalanced markup"] += broken_lines
            if not text:
                self.notes["articles left out for having no prose"] += 1
            elif (digest := stable_hash(text)) in texts:
                self.notes["articles left out for repeating another's text"] += 1
            else:
                texts.add(digest)
                counts.update(labels)
                row = {"id": str(page.id), "title": page.title, "text": text, "lead": lead}
                yield split_for(page.id), row | {"labels": labels}
        self.settings["articles"] = {domain: counts[domain] for domain in self.settings["roots"]}
        if empty := [domain for domain in self.settings["roots"] if not counts[domain]]:
            raise InputError(f"{self.dump} has no article with any prose for {empty[0]!r}.")

    def _sample(self, dump: list[DumpFile], site: Site) -> dict[int, list[str]]:
        """The chosen page ids, each with all of its labels."""
        wanted = choose_roots(self.domains, site, self.domains_origin)
        tables = check_tables([SqlTable(fetch(name, self.scratch)) for name in self.sql])
        graph, articles = read_graph(read_pages(dump, site, "Categories"), site, tables)
        roots = existing_roots(wanted, graph, self.dump)
        self.settings |= {"language": site.language, "roots": roots}
        reached = reach(roots, graph, articles, self.settings["depth"])
        chosen: set[int] = set()
        for domain, pages in reached.items():
            if not pages:
                tables_hint = "" if self.sql else ", or give --sql"
                raise InputError(
                    f"{self.dump} has no articles for {domain!r} within a depth of "
                    f"{self.settings['depth']}. Change --depth or its categories{tables_hint}."
                )
            order = partial(stable_hash, self.settings["seed"], domain)
            chosen.update(heapq.nsmallest(self.settings["cap"], pages, key=order))
        return {page: [name for name in reached if page in reached[name]] for page in chosen}
