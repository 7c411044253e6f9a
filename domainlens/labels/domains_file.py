"""The domains file: YAML, or JSON, with a list of names or a map of names to definitions."""

import logging
import os
from collections.abc import Hashable

import yaml

from ..errors import InputError
from ..processing.domains import WIKI_KEY, as_domains, domain_entries, label_key
from ..reading.files import read_text

logger = logging.getLogger(__name__)

_WRAPPING_KEYS = (
    "domains",
    "categories",
    "labels",
    "topics",
    "themes",
    "aspects",
    "classes",
    "tags",
)


class _Loader(yaml.BaseLoader):
    """Keeps `no` and `007` as text, and refuses the duplicate keys that YAML would drop."""

    def construct_mapping(
        self, node: yaml.MappingNode, deep: bool = False
    ) -> dict[Hashable, object]:
        keys = [key.value for key, _ in node.value]
        mapping = super().construct_mapping(node, deep)
        if len(mapping) < len(keys):
            repeated = next(key for key in keys if keys.count(key) > 1)
            raise InputError(f"{repeated!r} is a duplicate.")
        return mapping

    def construct_scalar(self, node: yaml.ScalarNode) -> str:
        if node.style is None and node.value in ("null", "~"):
            return ""
        # JSON escapes an emoji as two halves, which YAML would leave apart.
        return node.value.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def read_domains(path: str | os.PathLike[str]) -> dict[str, str]:
    """Each domain's definition, which may be empty, in the file's order."""
    entries = read_entries(path)
    if any(isinstance(entry, dict) and entry.get(WIKI_KEY) for entry in entries.values()):
        logger.warning(
            "%s: %r is for `build wiki`, and is no part of a definition.", path, WIKI_KEY
        )
    return as_domains(entries)


def read_entries(path: str | os.PathLike[str]) -> dict[str, object]:
    """What the file says of each domain, checked."""
    text = read_text(os.fspath(path)).replace("\xa0", " ")  # As pasted from a page or from Word.
    if text.lstrip().startswith(("{", "[")):  # JSON may be indented with tabs, which YAML refuses.
        text = text.replace("\t", " ")
    try:
        entries = domain_entries(_unwrapped(yaml.load(text, _Loader)))
        as_domains(entries)
    except yaml.MarkedYAMLError as error:
        mark = error.context_mark or error.problem_mark
        raise InputError(
            f"{path}{f', line {mark.line + 1}' if mark else ''}: {error.problem}. Write each "
            "domain as `name: definition`, with quotes around a definition that holds a colon."
        ) from error
    except (yaml.YAMLError, InputError) as error:
        raise InputError(f"{path}: {' '.join(str(error).split())}") from error
    return entries


def _unwrapped(content: object) -> object:
    """The domains may all lie under a key that says so."""
    if not isinstance(content, dict):
        return content
    held = [key for key, one in content.items() if isinstance(one, dict | list)]
    if len(held) != 1 or label_key(held[0]) not in _WRAPPING_KEYS:
        return content
    if others := [key for key in content if key != held[0]]:
        raise InputError(
            f"{others[0]!r} stands beside {held[0]!r}, which seems to hold the domains. Move it "
            f"in or delete it. If {held[0]!r} is itself a domain, write its definition as text."
        )
    return content[held[0]]
