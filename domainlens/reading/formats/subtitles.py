"""What is said in .srt and .vtt captions: without times or tags, and each line once."""

import html
import re
from collections.abc import Iterator
from itertools import pairwise

from ...errors import InputError
from ...processing.speakers import speaker_labels
from ..files import Source
from .parts import Part

_TIMES = re.compile(r"\s*+[\d:.,]++ *+--> *+\d")
_VOICE = re.compile(r"<v(?:\.[^\s<>]*+)? ([^<>]++)>")
_TAG = re.compile(r"</?[\w:.][^<>]*+>|\{\\[^{}]*+\}")
_NEW_VOICE = re.compile(r"(?:[-–—]|>>) *")


def parts(data: bytes, source: Source) -> Iterator[Part]:
    text = source.decode(data)
    cues = list(_cues(text.splitlines()))
    if not cues and text.strip() and not text.startswith("WEBVTT"):
        raise InputError(f"{source.name} has no timed captions. If it is plain text, name it .txt.")
    lines = _each_once(cues)
    labels = speaker_labels([said for _, said in lines])
    speaker = None
    for (voice, said), label in zip(lines, labels, strict=True):
        name, said = (label.speaker, said[label.length :]) if label else (voice, said)
        dash = _NEW_VOICE.match(said)
        runs_on = not dash and name in (None, speaker)
        speaker = speaker if runs_on else name
        yield Part(said[dash.end() if dash else 0 :], "turn", speaker=speaker, runs_on=runs_on)


Line = tuple[str | None, str]


def _cues(lines: list[str]) -> Iterator[list[Line]]:
    """The lines of each cue, each with the voice that a tag gives it."""
    starts = [at for at, line in enumerate(lines) if _TIMES.match(line)]
    for start, following in pairwise([*starts, len(lines)]):
        cue = lines[start + 1 : following]
        if "" in cue:  # Below it are notes, and the name of the next cue.
            cue = cue[: cue.index("")]
        elif cue and cue[-1].strip().isdigit() and following < len(lines):
            cue.pop()
        voices = [(voice := _VOICE.search(line)) and voice[1].strip() for line in cue]
        said = [" ".join(html.unescape(_TAG.sub("", line)).split()) for line in cue]
        yield [line for line in zip(voices, said, strict=True) if line[1]]


def _each_once(cues: list[list[Line]]) -> list[Line]:
    """Rolling captions show the end of each cue again, above the next one's new line."""
    cues = list(filter(None, cues))
    shown_again = [0, *(_overlap(before, cue) for before, cue in pairwise(cues))]
    pairs = list(zip(cues, shown_again, strict=False))
    is_rolling = any(0 < repeated < len(cue) for cue, repeated in pairs)
    return [line for cue, repeated in pairs for line in cue[repeated * is_rolling :]]


def _overlap(before: list[Line], cue: list[Line]) -> int:
    return next((size for size in (3, 2, 1) if cue[:size] == before[-size:] and cue[size - 1 :]), 0)
