"""The docs build strictly, and their reference has every public name and argument."""

import inspect
import pkgutil
import re
from pathlib import Path

import griffe
import pytest
from toys import python

import domainlens

ROOT = Path(__file__).parents[1]
SECTIONS = ("parameters", "other parameters", "attributes")
# They need no description: a model has one config class.
UNDERSTOOD = {"self", "config"}


@pytest.fixture(scope="module")
def names(tmp_path_factory):
    """Of all that the built reference shows."""
    site = tmp_path_factory.mktemp("site")
    python("-m", "mkdocs", "build", "--strict", "--site-dir", site, cwd=ROOT)
    page = (site / "api.html").read_text(encoding="utf-8")
    return re.findall(r'<h\d id="(domainlens\.[\w.]+)"', page)


def described(thing):
    sections = griffe.Docstring(thing.__doc__ or "").parse("google", warnings=False)
    entries = (one for part in sections if part.kind.value in SECTIONS for one in part.value)
    return {name for entry in entries for name in entry.name.split(", ")}


def arguments(thing):
    """Those that it has of its own: a base class describes the rest."""
    if hasattr(thing, "arguments"):
        return set(thing.arguments)
    if hasattr(thing, "__dataclass_fields__"):
        fields = thing.__annotations__.items()
        return {name for name, kind in fields if "ClassVar" not in str(kind)}
    if inspect.isclass(thing):
        thing = vars(thing).get("__init__")
    return set(inspect.signature(thing).parameters) - UNDERSTOOD if callable(thing) else set()


def test_every_public_name_is_shown(names):
    assert {f"domainlens.{name}" for name in domainlens.__all__} <= set(names)


def test_every_argument_is_described_and_no_other(names):
    faults = {}
    for name in names:
        thing = pkgutil.resolve_name(name)
        if not callable(thing) or name.endswith((".DocumentPipeline", ".ShareableModel")):
            continue
        gone = set() if inspect.isclass(thing) else described(thing) - arguments(thing)
        if wrong := sorted(gone | arguments(thing) - described(thing)):
            faults[name] = wrong
    assert not faults, "\n".join(f"{name}: {wrong}" for name, wrong in faults.items())
