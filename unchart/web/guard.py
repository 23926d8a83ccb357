"""Who may ask: no other site that is open in the browser, and with a secret, only its holders."""

import base64
import hmac
import ipaddress
from contextlib import suppress
from urllib.parse import urlsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import JSONResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' blob:; "
        "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    ),
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}
CHALLENGE = {"WWW-Authenticate": 'Basic realm="unchart", charset="UTF-8"'}


class Guard:
    """Stands before every route, static files included."""

    def __init__(self, app: ASGIApp, secret: str | None) -> None:
        self._app, self._secret = app, secret

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        await (self._refusal(scope) or self._app)(scope, receive, send_with_headers)

    def _refusal(self, scope: Scope) -> Response | None:
        headers = Headers(scope=scope)
        # A site can point a name of its own at 127.0.0.1, and is then of the same origin.
        if self._secret is None and not is_loopback(_host_name(headers)):
            return _refuse(403, "Without UNCHART_SECRET, the server answers only as localhost.")
        if _from_another_site(headers) and not _opens_the_page(scope, headers):
            return _refuse(403, "Requests from other sites are refused.")
        if self._secret is not None:
            given = credentials(headers)[1]
            if not hmac.compare_digest(given, self._secret.encode(errors="surrogateescape")):
                advice = "Give the server's secret as the password, or as a bearer token."
                return _refuse(401, advice, CHALLENGE)
        return None


def is_loopback(host: str) -> bool:
    with suppress(ValueError):
        return ipaddress.ip_address(host).is_loopback
    return host == "localhost"


def credentials(headers: Headers) -> tuple[str, bytes]:
    """The user name, if any, and the secret that a request carries."""
    scheme, _, token = headers.get("authorization", "").partition(" ")
    if scheme.lower() == "bearer":
        return "", token.encode("latin-1")
    if scheme.lower() == "basic":
        with suppress(ValueError):
            user, _, password = base64.b64decode(token).partition(b":")
            return user.decode(errors="replace"), password
    return "", b""


def _host_name(headers: Headers) -> str:
    with suppress(ValueError):
        return urlsplit(f"//{headers.get('host', '')}").hostname or ""
    return ""


def _from_another_site(headers: Headers) -> bool:
    """Browsers send Sec-Fetch-Site only to loopback and over TLS, and Origin with every change."""
    if site := headers.get("sec-fetch-site"):
        return site not in ("same-origin", "none")
    origin = headers.get("origin")
    return origin is not None and origin.partition("://")[2] != headers.get("host")


def _opens_the_page(scope: Scope, headers: Headers) -> bool:
    """A link to the page, which holds no data and cannot be framed."""
    asked = scope["method"], scope["path"], headers.get("sec-fetch-dest")
    return asked == ("GET", "/", "document")


def _refuse(status: int, detail: str, headers: dict[str, str] | None = None) -> Response:
    return JSONResponse({"detail": detail}, status, headers)
