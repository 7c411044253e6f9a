"""Domains that a user names and defines."""

import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from ..errors import InputError
from .document import as_document
from .words import has_words


def label_key(name: str) -> str:
    """Names that differ only in case, spaces or how an accent is encoded are one name."""
    return " ".join(unicodedata.normalize("NFC", name).casefold().split())


def as_domains(domains: Any) -> dict[str, str]:
    """Check a list of names or a map of names to definitions. No definition is an empty one."""
    if isinstance(domains, str | bytes) or not isinstance(domains, Iterable):
        raise InputError("Domains must be a list of names, or a map of names to definitions.")
    pairs = domains.items() if isinstance(domains, Mapping) else ((one, "") for one in domains)
    checked: dict[str, str] = {}
    seen: dict[str, str] = {}
    for position, (name, definition) in enumerate(pairs, start=1):
        if not isinstance(name, str) or not name.strip():
            raise InputError(
                f"Domain {position} has the name {name!r}, which is empty or not text."
            )
        if label_key(name) in seen:
            raise InputError(f"The domain {name!r} is a duplicate of {seen[label_key(name)]!r}.")
        if isinstance(definition, Mapping):
            definition = definition.get("definition")
        if not isinstance(definition, str | None):
            raise InputError(f"The definition of {name!r} must be text, not {definition!r}.")
        seen[label_key(name)] = name
        checked[name] = (definition or "").strip()
    if not checked:
        raise InputError("No domains were given. Name at least one.")
    return checked


def definition_sentences(name: str, definition: str, templates: Sequence[str]) -> list[str]:
    """What a model reads to learn what a domain is."""
    name = name.replace("_", " ")
    if has_words(definition):
        return as_document(f"{name}: {definition}").sentences
    return [template.replace("{}", name) for template in templates]
