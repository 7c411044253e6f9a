"""Cut a text down to some of its sentences."""

from collections.abc import Callable

from ..reading.columns import Row


def kept_passages(
    text: str, sentences: list[Row], is_kept: Callable[[Row], bool]
) -> tuple[str, list[Row]]:
    """The runs of kept sentences, a blank line apart, and the sentences with offsets in them."""
    pieces: list[str] = []
    kept: list[Row] = []
    length, run_end = 0, None
    for sentence in sentences:
        if not is_kept(sentence):
            run_end = None
            continue
        start = sentence["start"]
        gap = text[run_end:start] if run_end is not None else "\n\n" if kept else ""
        pieces += [gap, sentence["text"]]
        kept.append(_moved(sentence, length + len(gap) - start) | {"original_start": start})
        length, run_end = kept[-1]["end"], sentence["end"]
    return "".join(pieces), kept


def _moved(span: Row, shift: int) -> Row:
    moved = span | {"start": span["start"] + shift, "end": span["end"] + shift}
    for parts in span.keys() & {"phrases", "words"}:
        moved[parts] = [_moved(part, shift) for part in span[parts]]
    return moved
