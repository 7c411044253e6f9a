"""Show the library's mistakes and warnings to the visitor whose work caused them."""

import html
import logging
import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager

import gradio

from ..errors import DomainLensWarning, InputError

_LIBRARY = logging.getLogger("domainlens")
_SECONDS_SHOWN = 30


class _ThreadsNotices(logging.Handler):
    """Each visitor's work runs in one thread, and others may be working in theirs."""

    def __init__(self) -> None:
        super().__init__(logging.WARNING)
        self.thread, self.messages = threading.get_ident(), dict[str, None]()

    def emit(self, record: logging.LogRecord) -> None:
        if record.thread == self.thread:
            self.messages[record.getMessage()] = None


@contextmanager
def telling(hidden: str = "") -> Iterator[None]:
    """`hidden` is a folder of the server, which messages leave out."""

    def shown(message: object) -> str:
        return html.escape(str(message).replace(hidden, ""))  # Gradio shows it as HTML.

    _LIBRARY.addHandler(notices := _ThreadsNotices())
    try:
        yield
    except InputError as error:
        raise gradio.Error(shown(error), _SECONDS_SHOWN, print_exception=False) from None
    finally:
        _LIBRARY.removeHandler(notices)
    for message in notices.messages:
        gradio.Warning(shown(message), _SECONDS_SHOWN)


@contextmanager
def forwarding_warnings() -> Iterator[None]:
    """Python's warnings belong to the whole process, but a log record knows its thread."""
    with warnings.catch_warnings():
        warnings.simplefilter("always", DomainLensWarning)
        show = warnings.showwarning
        warnings.showwarning = lambda message, kind, *place: (
            _LIBRARY.warning("%s", message)
            if kind is DomainLensWarning
            else show(message, kind, *place)
        )
        yield
