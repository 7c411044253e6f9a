"""Put the page and the endpoints together behind their guard, and serve them."""

import logging
import socket

import gradio
import uvicorn
from fastapi import FastAPI

from ..errors import InputError
from .endpoints import endpoints
from .guard import UPLOAD_BYTES, Guard, is_loopback
from .notices import forwarding_warnings
from .screens import CSS, screens

logger = logging.getLogger(__name__)


def serve(
    model: str | None = None,
    host: str = "127.0.0.1",
    port: int = 7860,
    password: str | None = None,
    no_password: bool = False,
) -> None:
    """Run the app until it is interrupted.

    Args:
        model: A detector: a bundled name, a folder or a Hub id. The page gives it to `report`.
        host: The address to listen on. Any but loopback needs `password` or `no_password`.
        port: The port to listen on, or 0 for any that is free.
        password: What every request must give, by HTTP Basic authentication with any user name.
        no_password: Let in anybody who can reach the address.
    """
    is_private = not (password or no_password)
    if is_private and not is_loopback(host):
        raise InputError(
            f"Others can reach {host!r}. Set a password in DOMAINLENS_PASSWORD or with --password, "
            "or give --no-password to let anybody in."
        )
    app = Guard(application(model), password, is_private)
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family)
    except OSError as error:
        raise InputError(f"{error.strerror}. Choose another --host or --port.") from error
    with listener, forwarding_warnings():
        name = f"[{host}]" if ":" in host else host
        logger.warning("Open http://%s:%d, and stop with Ctrl+C.", name, listener.getsockname()[1])
        # An open page holds a connection for ever, so stopping does not wait for those.
        config = uvicorn.Config(app, log_level="error", timeout_graceful_shutdown=1, ws="none")
        uvicorn.Server(config).run([listener])


def application(model: str | None) -> FastAPI:
    api = FastAPI(openapi_url=None)
    api.include_router(endpoints(model))
    theme = gradio.themes.Default(
        primary_hue="sky", font=["system-ui", "sans-serif"], font_mono=["ui-monospace", "monospace"]
    )
    return gradio.mount_gradio_app(
        api,
        screens(model),
        "",
        theme=theme,
        css=CSS,
        max_file_size=UPLOAD_BYTES,
        footer_links=[],
        show_error=False,
        run_history=False,
        enable_monitoring=False,
        ssr_mode=False,
        mcp_server=False,
    )
