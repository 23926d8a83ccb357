"""Who may ask: only those who have the secret, and no other site that is open in their browser."""

import base64
import hmac
from contextlib import suppress
from pathlib import Path

from starlette.datastructures import Headers, MutableHeaders, QueryParams
from starlette.requests import ClientDisconnect, Request
from starlette.responses import HTMLResponse, JSONResponse, RedirectResponse, Response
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
CHALLENGE = {"WWW-Authenticate": 'Bearer realm="unchart"'}
ADVICE = (
    "Sign in with the link that `unchart serve` printed. "
    "A program sends the output of `unchart secret` as a bearer token."
)
SIGN_IN_PAGE = Path(__file__).with_name("sign-in.html")
SIGN_IN_POLICY = HEADERS["Content-Security-Policy"].replace("action 'none'", "action 'self'")
SIGN_IN_NEEDS = ("/static/css/base.css", "/static/css/sign-in.css", "/static/icon.svg")
MAX_FORM_BYTES = 4096
COOKIE_SECONDS = 30 * 86_400


class Guard:
    """Stands before every route, static files included."""

    def __init__(self, app: ASGIApp, secret: str) -> None:
        self._app, self._secret = app, secret.encode(errors="surrogateescape")
        self._cookie_name, self._cookie = cookie_for(secret)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        instead = await self._intercept(Request(scope, receive))
        await (instead or self._app)(scope, receive, send_with_headers)

    async def _intercept(self, request: Request) -> Response | None:
        """The answer to a request that is not to reach the routes."""
        scope, headers = request.scope, request.headers
        if _from_another_site(headers) and not _opens_the_page(scope, headers):
            return _refuse(403, "Requests from other sites are refused.")
        if scope["path"] == "/" and (offered := await _offered_secret(request)) is not None:
            right = hmac.compare_digest(offered.encode(), self._secret)
            return self._sign_in(request) if right else _sign_in_page(wrong=True)
        cookie = request.cookies.get(self._cookie_name, "")
        if (
            hmac.compare_digest(cookie.encode(), self._cookie.encode())
            or hmac.compare_digest(credentials(headers)[1], self._secret)
            or scope["path"] in SIGN_IN_NEEDS
        ):
            return None
        return (
            _sign_in_page(wrong=False) if scope["path"] == "/" else _refuse(401, ADVICE, CHALLENGE)
        )

    def _sign_in(self, request: Request) -> Response:
        """The redirect takes the secret out of the address bar."""
        response = RedirectResponse("./", 303)
        secure = "https" in (request.scope["scheme"], request.headers.get("x-forwarded-proto"))
        response.set_cookie(
            self._cookie_name, self._cookie, COOKIE_SECONDS, secure=secure, httponly=True
        )
        return response


def cookie_for(secret: str) -> tuple[str, str]:
    """A name and a value. Ports share their cookies, so each secret has a name of its own."""
    digest = hmac.digest(secret.encode(errors="surrogateescape"), b"cookie", "sha256").hex()
    return f"unchart-{digest[:8]}", digest[8:]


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


async def _offered_secret(request: Request) -> str | None:
    """From the link, or from the form of the sign-in page."""
    if request.method != "POST":
        return request.query_params.get("secret")
    body = b""
    with suppress(ClientDisconnect):
        async for chunk in request.stream():
            if len(body := body + chunk) > MAX_FORM_BYTES:
                break
    return QueryParams(body).get("secret", "").strip()


def _sign_in_page(*, wrong: bool) -> Response:
    page = SIGN_IN_PAGE.read_text(encoding="utf-8")
    shown = page.replace('role="alert" hidden', 'role="alert"') if wrong else page
    return HTMLResponse(shown, 401, CHALLENGE | {"Content-Security-Policy": SIGN_IN_POLICY})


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
