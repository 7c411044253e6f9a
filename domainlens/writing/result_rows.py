"""A pipeline's results as rows of a table, beside the user's own columns."""

from collections.abc import Iterable, Iterator, Sequence

from ..reading.columns import Row, find_column
from ..reading.file_documents import FileDocument

# Added columns are named as `domainlens label` names them.
PREFIX = "domain_"
_FOUND, _PARTS = ("labels", "scores", "probabilities"), ("phrases", "words")
LABEL_SEPARATOR = "; "


def result_rows(
    results: Iterable[tuple[FileDocument, Row]], text_column: str, flat: bool
) -> list[Row]:
    """Each document's row, then its result.

    Args:
        flat: For a spreadsheet, whose cells hold no lists or maps. Results that have `segments`
            or `sentences` then take a row for each, in which it stands for the whole text.
    """
    results = list(results)
    rows: list[Row] = []
    for own, (source, result) in zip(own_rows([one for one, _ in results]), results, strict=True):
        if flat and (parts := result.get("segments", result.get("sentences"))) is not None:
            rows += _sentence_rows(own, source, parts, text_column)
        else:
            rows.append(beside(own, spread_out(_prefixed(result)) if flat else _prefixed(result)))
    return rows


def own_rows(sources: Sequence[FileDocument]) -> Iterator[Row]:
    """The user's rows as they are. Those of several files also say which is theirs."""
    several = len({source.place.get("file") for source in sources}) > 1
    for source in sources:
        lacks_file = several and "file" not in source.row
        yield {"file": source.place.get("file")} | source.row if lacks_file else source.row


def row_number(source: FileDocument) -> Row:
    """For a spreadsheet, the number by which a person finds a table's row in its own file."""
    if source.position is None:
        return {}
    _, number, sheet = source.position
    return {"row": number} if sheet is None else {"sheet": sheet, "row": number}


def _sentence_rows(
    own: Row, source: FileDocument, sentences: list[Row], text_column: str
) -> Iterator[Row]:
    whole = {find_column(own, name) for name in (text_column, "sentences")}
    own = {name: value for name, value in own.items() if name not in whole}
    own = beside(own, row_number(source))
    for sentence in sentences or [{"text": ""}]:  # A text with no words keeps a row.
        found: Row = {name: sentence[name] for name in _FOUND if name in sentence}
        place = {k: one for k, one in sentence.items() if k not in (*found, "salience", *_PARTS)}
        for kind in [kind for kind in _PARTS if kind in sentence][-1:]:  # The finest.
            parts = (part for part in sentence[kind] if part["labels"])
            found[kind] = [f"{part['text']} ({', '.join(part['labels'])})" for part in parts]
        yield beside(own, place | spread_out(_prefixed(found)))


def _prefixed(result: Row) -> Row:
    return {PREFIX + name: value for name, value in result.items()}


def spread_out(fields: Row) -> Row:
    """Results as a spreadsheet shows them: labels in one cell, and each score in its own."""
    cells: Row = {}
    for name, value in fields.items():
        if isinstance(value, dict):
            cells |= {f"{name}.{key}": one for key, one in value.items()}
        elif isinstance(value, list) and all(isinstance(one, str) for one in value):
            cells[name] = LABEL_SEPARATOR.join(value)
        else:
            cells[name] = value
    return cells


def beside(row: Row, added: Row) -> Row:
    """`row` as it is, and then `added`, under names that take none of its columns."""
    joined = dict(row)
    for name, value in added.items():
        while name in joined:
            name = f"new_{name}"
        joined[name] = value
    return joined
