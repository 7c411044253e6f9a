"""A page to work in, on Gradio, and HTTP endpoints beside it."""

from ..errors import require_extra

require_extra("app", "gradio")

from .server import serve  # noqa: E402

__all__ = ["serve"]
