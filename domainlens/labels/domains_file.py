"""The domains file: YAML, or JSON, with a list of names or a map of names to definitions."""

import os
from typing import Any

import yaml

from ..errors import InputError
from ..processing.domains import as_domains
from ..reading.files import read_text


class _Loader(yaml.BaseLoader):
    """Keeps `no` and `007` as text, and refuses the duplicate keys that YAML would drop."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        keys = [key.value for key, _ in node.value]
        mapping = super().construct_mapping(node, deep)
        if len(mapping) < len(keys):
            repeated = next(key for key in keys if keys.count(key) > 1)
            raise InputError(f"{repeated!r} is a duplicate.")
        return mapping

    def construct_scalar(self, node: Any) -> Any:
        is_null = node.style is None and node.value in ("null", "~")
        return "" if is_null else super().construct_scalar(node)


def read_domains(path: str | os.PathLike[str]) -> Any:
    """The file's list or map, checked. An entry is a definition, or a map that may hold one."""
    text = read_text(os.fspath(path))
    if text.lstrip().startswith(("{", "[")):  # JSON may be indented with tabs, which YAML refuses.
        text = text.replace("\t", " ")
    try:
        content = yaml.load(text, _Loader)
        as_domains(content)
    except (yaml.YAMLError, InputError) as error:
        raise InputError(f"{path}: {' '.join(str(error).split())}") from error
    return content
