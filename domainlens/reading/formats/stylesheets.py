"""Which of a page's elements are hidden, by their attributes or by the page's own styles."""

import re
from collections.abc import Iterator, Mapping

_HIDING = re.compile(
    r"(?<![\w-])(?:display\s*+:\s*+none|visibility\s*+:\s*+(?:hidden|collapse))", re.IGNORECASE
)
# In a style sheet these mostly start an animation, so they count only on the element itself.
_SHRINKING = re.compile(
    r"(?<![\w-])(?:max-height|opacity)\s*+:\s*+0(?:px)?\s*+(?:[;!]|$)", re.IGNORECASE
)
# A layout sets this on a container, whose text then has a size of its own.
_NO_SIZE = re.compile(r"font-size\s*+:\s*+0(?:p[xt]|em)?\s*+(?:[;!]|$)", re.IGNORECASE)
_SHOWING = re.compile(r"(?:display|visibility)\s*+:\s*+(?!none|hidden|collapse)", re.IGNORECASE)
_SHEET = re.compile(r"<style\b([^<>]*+)>((?:[^<]|<(?!/style|style))*+)", re.IGNORECASE)
_COMMENT = re.compile(r"/\*.*?(?:\*/|\Z)|<!--|-->", re.DOTALL)
_SIMPLE_SELECTOR = re.compile(r"[a-z\d]*+[.#][\w-]++")
_NAME = re.compile(r"[.#][\w-]++")


class Stylesheet:
    """It knows rules for one class or id. What any other rule may show again counts as shown."""

    def __init__(self, markup: str) -> None:
        hidden: set[str] = set()
        shown: set[str] = set()
        for attributes, sheet in _SHEET.findall(markup):
            for selectors, declarations, is_conditional in _rules(_COMMENT.sub("", sheet)):
                if _SHOWING.search(declarations):
                    shown.update(_NAME.findall(selectors))
                elif _HIDING.search(declarations) and not (is_conditional or "print" in attributes):
                    hidden.update(map(str.strip, selectors.split(",")))
        simple = filter(_SIMPLE_SELECTOR.fullmatch, hidden)
        self._hidden = {
            selector for selector in simple if shown.isdisjoint(_NAME.findall(selector))
        }
        self._shown = shown

    def hides(self, tag: str, attributes: Mapping[str, str]) -> bool:
        if tag in ("html", "body"):  # Only until a script has run.
            return False
        if attributes.get("hidden", "until-found") != "until-found":
            return True
        if tag == "dialog" and "open" not in attributes:
            return True
        style = attributes.get("style", "")
        if _HIDING.search(style) or (tag in ("span", "p", "font") and _NO_SIZE.search(style)):
            return True
        if _SHRINKING.search(style) and not ("transform" in style or "transition" in style):
            return True
        if not self._hidden or _SHOWING.search(style):
            return False
        names = [f".{name}" for name in attributes.get("class", "").split()]
        names.append(f"#{attributes.get('id', '')}")
        is_named = any(name in self._hidden or tag + name in self._hidden for name in names)
        return is_named and self._shown.isdisjoint(names)


def _rules(sheet: str) -> Iterator[tuple[str, str, bool]]:
    """Each rule's selectors and declarations, and whether it is within another, as `@media` is."""
    depth = 0
    for block in sheet.split("}"):
        *openings, declarations = block.split("{")
        depth = max(depth + len(openings) - 1, 0)
        if openings:
            yield openings[-1].rpartition(";")[2], declarations, depth > 0
