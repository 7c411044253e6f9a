"""What is said in captions and timed transcripts: without times or tags, and each line once."""

import html
import re
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

from ...errors import InputError
from ...processing.speakers import NAME, seconds, speaker_labels
from ..files import Source
from .parts import Part

_TIMES = re.compile(r"\s*+(\d++(?::\d++)++(?:[.,]\d++)?) *+--> *+\d")
_VOICE = re.compile(r"<v(?:\.[^\s<>]*+)? ([^<>]++)>")
_TAG = re.compile(r"</?[\w:.][^<>]*+>|\{\\[^{}]*+\}")
_NOTE = re.compile(r"NOTE\b|STYLE$|REGION$")
_NEW_VOICE = re.compile(r"(?:[-–—]|>>) *")
# A transcript has a time in this many lines.
_LINES_A_CUE = 6


class Line(NamedTuple):
    voice: str | None
    said: str
    time: float


def parts(data: bytes, source: Source) -> Iterator[Part]:
    text = source.decode(data)
    lines = text.splitlines()
    if not any(map(_TIMES.match, lines)) and text.strip() and not text.startswith("WEBVTT"):
        raise InputError(f"{source.name} has no timed captions. If it is plain text, name it .txt.")
    return _spoken_parts(lines)


def with_cues_as_turns(paragraphs: list[Part]) -> list[Part]:
    """A document may be cues below a title and a date, as a transcript from Teams is."""
    cues = [at for at, part in enumerate(paragraphs) if _TIMES.match(part.text)]
    if _LINES_A_CUE * len(cues) <= len(paragraphs):
        return paragraphs
    above = (
        part if part.kind or part.text.endswith(".") else part._replace(kind="boilerplate")
        for part in paragraphs[: cues[0]]
    )
    return [*above, *_spoken_parts([part.text for part in paragraphs])]


def _spoken_parts(text_lines: list[str]) -> Iterator[Part]:
    lines = _each_once(_with_names(list(filter(None, _cues(text_lines)))))
    labels = speaker_labels([line.said for line in lines])
    speaker = None
    for (voice, said, time), label in zip(lines, labels, strict=True):
        name, said = (
            (label.speaker, said[label.length :]) if label and voice is None else (voice, said)
        )
        dash = _NEW_VOICE.match(said)
        runs_on = not dash and name in (None, speaker)
        speaker = speaker if runs_on else name
        said = said[dash.end() if dash else 0 :]
        yield Part(said, "turn", speaker=speaker or None, time=time, runs_on=runs_on)


def _cues(lines: list[str]) -> Iterator[list[Line]]:
    """The lines of each cue, each with the voice that a tag gives it."""
    times = {
        at: seconds(found[1]) for at, line in enumerate(lines) if (found := _TIMES.match(line))
    }
    for start, following in pairwise([*times, len(lines)]):
        cue = _said(lines[start + 1 : following], is_last=following == len(lines))
        voices = [voice[1].strip() if (voice := _VOICE.search(line)) else None for line in cue]
        said = [" ".join(html.unescape(_TAG.sub("", line)).split()) for line in cue]
        yield [Line(*line, times[start]) for line in zip(voices, said, strict=True) if line[1]]


def _said(lines: list[str], is_last: bool) -> list[str]:
    """The lines below a time, less notes and the next cue's name. Some programs space them out."""
    if lines and not is_last:
        is_an_id = len(lines) > 2 and not lines[-2] and any(lines[:-2])
        lines = lines[:-1] if is_an_id or lines[-1].strip().isdigit() else lines
    blocks = enumerate(list(block) for _, block in groupby(lines, key=bool))
    said = (block for at, block in blocks if at == 0 or not _NOTE.match(block[0]))
    return [line for block in said for line in block]


def _with_names(cues: list[list[Line]]) -> list[list[Line]]:
    """Teams puts the speaker on a cue's first line, and leaves that out if it does not know."""
    names = [cue[0].said if cue[1:] and _is_a_name(cue[0]) else None for cue in cues]
    named = list(filter(None, names))
    someone_returns = len(named) > len(set(named)) or all(" " in name for name in named)
    if 2 * len(named) <= len(cues) or not someone_returns:
        return cues
    return [
        [line._replace(voice=name or "") for line in cue[bool(name) :]]
        for name, cue in zip(names, cues, strict=True)
    ]


def _is_a_name(line: Line) -> bool:
    return not line.voice and line.said[-1] not in ".!?," and bool(NAME.fullmatch(line.said))


def _each_once(cues: list[list[Line]]) -> list[Line]:
    """Rolling captions show the end of each cue again, above the next one's new line."""
    untimed = ([line[:2] for line in cue] for cue in cues)
    shown_again = [0, *(_overlap(before, cue) for before, cue in pairwise(untimed))]
    pairs = list(zip(cues, shown_again, strict=False))
    is_rolling = any(0 < repeated < len(cue) for cue, repeated in pairs)
    return [line for cue, repeated in pairs for line in cue[repeated * is_rolling :]]


def _overlap(before: Sequence[object], cue: Sequence[object]) -> int:
    return next((size for size in (3, 2, 1) if cue[:size] == before[-size:] and cue[size - 1 :]), 0)
