"""What a presentation shows its audience: no hidden slide or shape, and no speaker's notes."""

import logging
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from ...processing.units import Cell
from .ooxml import Package, children, is_on
from .parts import Part, cell

logger = logging.getLogger(__name__)

_TITLES = ("title", "ctrTitle")
_RUNNING = ("dt", "ftr", "hdr", "sldNum")


def slide_parts(package: Package, presentation: Element) -> Iterator[Part]:
    links, hidden = package.relationships(package.main), []
    size = presentation.find("sldSz")
    for number, entry in enumerate(presentation.iterfind("sldIdLst/sldId"), start=1):
        target = links[entry.attrib["r:id"]].target
        if target not in package.parts:
            raise KeyError(f"slide {number} is missing")
        slide = package.xml(target)
        if not is_on(slide.get("show", "1")):
            hidden.append(str(number))
            continue
        shapes = [shape for tree in slide.iterfind("cSld/spTree") for shape in children(tree)]
        for shape in sorted(shapes, key=lambda shape: _role(shape) not in _TITLES):
            if size is None or not _is_off_the_slide(shape, size):
                yield from (part._replace(page=number) for part in _parts(shape, package, target))
    if hidden:
        name = package.source.name
        logger.warning("%s: hidden slides are not read: %s.", name, ", ".join(hidden))


def _role(shape: Element) -> str | None:
    return None if (holder := shape.find("*/nvPr/ph")) is None else holder.get("type")


def _is_off_the_slide(shape: Element, slide: Element) -> bool:
    corner, size = shape.find(".//xfrm/off"), shape.find(".//xfrm/ext")
    if corner is None or size is None:
        return False
    return not all(
        -int(size.attrib[length]) <= int(corner.attrib[axis]) <= int(slide.attrib[length])
        for axis, length in (("x", "cx"), ("y", "cy"))
    )


def _parts(shape: Element, package: Package, slide: str) -> Iterator[Part]:
    role = _role(shape)
    if role in _RUNNING or any(is_on(one.get("hidden")) for one in shape.iterfind("*/cNvPr")):
        return
    if shape.tag == "grpSp":
        for member in children(shape):
            yield from _parts(member, package, slide)
    elif shape.find(".//tbl") is not None:
        for row, cells in enumerate(shape.iter("tr")):
            for column, one in enumerate(cells.iter("tc")):
                yield from (cell(text, Cell(row, column)) for text in _paragraphs(one))
    elif role in _TITLES:
        if title := " ".join(_paragraphs(shape)):
            yield Part(title, "heading")
    else:
        if (diagram := shape.find(".//relIds")) is not None:  # SmartArt has its text apart.
            shape = package.xml(package.relationships(slide)[diagram.attrib["r:dm"]].target)
        # With no kind, a short bullet would pass for a heading.
        yield from (Part(text, "prose") for text in _paragraphs(shape))


def _paragraphs(shape: Element) -> Iterator[str]:
    for paragraph in shape.iter("p"):
        runs = (" " if run.tag == "br" else run.findtext("t", "") for run in paragraph)
        if text := " ".join("".join(runs).split()):
            yield text
