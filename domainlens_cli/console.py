"""Results go to standard output; progress and warnings to standard error."""

import json
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def notify(message: str) -> None:
    print(_CONTROL.sub("\ufffd", message), file=sys.stderr)


def print_json(value: object) -> None:
    print(json.dumps(value, default=str))


def show(renderable: object) -> None:
    from rich.console import Console

    Console(highlight=False, markup=False, emoji=False).print(renderable)


@contextmanager
def steps() -> Iterator[Callable[[str, float], None]]:
    """On a terminal, one line that shows the step that is under way, and how much of it is done."""
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TimeElapsedColumn

    columns = "{task.description}", BarColumn(), TimeElapsedColumn()
    console = Console(stderr=True)
    console.quiet = not console.is_terminal  # An older rich ends even a disabled bar with a line.
    with Progress(
        *columns, console=console, transient=True, disable=not console.is_terminal
    ) as bar:
        task = bar.add_task("", total=1)
        yield lambda step, done: bar.update(task, description=step, completed=done)
