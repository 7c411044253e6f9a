"""What a sentence is in its document, and where it stands."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

Kind = Literal["prose", "turn", "heading", "reference", "caption", "code", "table", "boilerplate"]


@dataclass(frozen=True, slots=True)
class Unit:
    """
    Attributes:
        kind: `turn` is what a speaker says. `boilerplate` is a byline, a link or small print.
        section: The nearest heading at or above it.
        page: The page on which it starts, counted from 1.
    """

    kind: Kind = "prose"
    section: str | None = None
    page: int | None = None
    speaker: str | None = None

    @property
    def is_content(self) -> bool:
        """Whether it is part of what the document says, and not of its apparatus."""
        return self.kind in ("prose", "turn")

    def place(self) -> dict[str, str | int]:
        """The keys of a result: those of `section`, `page` and `speaker` that it has."""
        if self.section is self.page is self.speaker is None:
            return {}
        keys = (("section", self.section), ("page", self.page), ("speaker", self.speaker))
        return {key: value for key, value in keys if value is not None}


class Mark(NamedTuple):
    """What a file's format says of its text, from `start` to the next mark.

    What is `None` is left for the text itself to tell.
    """

    start: int
    kind: Kind | None = None
    page: int | None = None
    speaker: str | None = None
