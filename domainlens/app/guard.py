"""What every request passes before it reaches the app."""

import ipaddress
import json
import re
import secrets
from base64 import b64decode
from contextlib import suppress
from pathlib import Path

from gradio.utils import get_upload_folder
from starlette.middleware.base import BaseHTTPMiddleware, RequestResponseEndpoint
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.types import ASGIApp

UPLOAD_MEGABYTES = 25
UPLOAD_BYTES = UPLOAD_MEGABYTES * 2**20
# Room for what a form puts around its files.
_ENVELOPE = 2**16
_EVENTS = "/gradio_api/queue/join"
# Gradio has many more routes, which serve any visitor's files, fetch addresses and so on.
_ROUTES = re.compile(
    r"/(?:|config|theme\.css|favicon\.ico|manifest\.json|(?:assets|static|svelte)/.+"
    r"|api/(?:detect|summarize)"
    r"|gradio_api/(?:info|upload|upload_progress|queue/join|queue/data|heartbeat/\w+|cancel))"
)
# The browser then loads nothing from elsewhere, whatever a later Gradio may ask it to.
_POLICY = "default-src 'self' 'unsafe-inline' 'unsafe-eval' data: blob:"


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


class Guard(BaseHTTPMiddleware):
    """
    Args:
        is_private: Only this machine is let in, so a request must name it. Otherwise a web site
            could point its own name at this machine, and use the app from a visitor's browser.
    """

    def __init__(self, app: ASGIApp, password: str | None, is_private: bool) -> None:
        super().__init__(app)
        self.password, self.is_private = password, is_private

    async def dispatch(self, request: Request, call_next: RequestResponseEndpoint) -> Response:
        response = await self._refusal(request) or await call_next(request)
        response.headers["Content-Security-Policy"] = _POLICY
        return response

    async def _refusal(self, request: Request) -> Response | None:
        headers, path = request.headers, request.scope["path"]
        if self.is_private and not is_loopback(request.url.hostname or ""):
            return refusal(403, "Open the app as localhost, or start it with a password.")
        if self.password and not secrets.compare_digest(_password(request), self.password.encode()):
            challenge = {"WWW-Authenticate": 'Basic realm="domainlens", charset="UTF-8"'}
            return refusal(401, "Give the password, with any user name.", challenge)
        if not _ROUTES.fullmatch(path):
            return refusal(404, "There is no such page.")
        if request.method != "POST":
            return None
        if headers.get("sec-fetch-site", "same-origin") != "same-origin":
            return refusal(403, "Other sites' pages may not use the app.")
        if "content-length" not in headers or "transfer-encoding" in headers:
            return refusal(411, "A request must state its length.")
        if int(headers["content-length"]) > UPLOAD_BYTES + _ENVELOPE:
            return refusal(413, f"This is over the limit of {UPLOAD_MEGABYTES} MB.")
        if path == _EVENTS:
            try:
                json.loads(await request.body(), object_hook=_check_uploaded)
            except (ValueError, OSError, RecursionError):
                return refusal(400, "A file must be uploaded, and cannot be named.")
        return None


def refusal(status: int, message: str, headers: dict[str, str] | None = None) -> Response:
    return JSONResponse({"error": message}, status, headers)


def _password(request: Request) -> bytes:
    with suppress(ValueError):
        credentials = b64decode(request.headers.get("authorization", "").partition(" ")[2])
        return credentials.partition(b":")[2]
    return b""


def _check_uploaded(value: dict[str, object]) -> None:
    """In any input at all, Gradio takes a `path` for a file, and downloads one that is a URL."""
    if "path" in value:
        path, uploads = Path(str(value["path"])), Path(get_upload_folder()).resolve()
        if not (path.is_absolute() and path.resolve().parent.parent == uploads):
            raise ValueError(path)
