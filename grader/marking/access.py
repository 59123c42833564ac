"""Who may use the page: a browser on this machine that has opened a one-time address."""

import secrets
import threading
from collections.abc import Callable

from flask import Request

HOST = "127.0.0.1"
COOKIE = "grader-mark"
_HOST_NAMES = (HOST, "localhost")


class TokenGate:
    def __init__(self, announce: Callable[[str], None]) -> None:
        """`announce` is given the address that takes the place of one that was just used."""
        self.port = 0
        # Browsers send a cookie to every port of a host. Under this path, only we get ours.
        self.prefix = f"/{secrets.token_hex(4)}"
        self._announce = announce
        self._token = secrets.token_urlsafe(24)
        self._keys: list[str] = []
        self._lock = threading.Lock()

    @property
    def address(self) -> str:
        return f"http://{HOST}:{self.port}{self.prefix}/?token={self._token}"

    def redeem(self, token: str) -> str | None:
        """The key for a browser's cookie, if this is the token and nobody has used it."""
        with self._lock:
            if not _equal(token, self._token):
                return None
            self._token, key = secrets.token_urlsafe(24), secrets.token_urlsafe(32)
            self._keys.append(key)
            self._announce(self.address)
        return key

    def admits(self, request: Request) -> bool:
        return any(_equal(request.cookies.get(COOKIE, ""), key) for key in self._keys)

    def is_first(self, request: Request) -> bool:
        """Whether it comes from the browser that opened the first address."""
        return request.cookies.get(COOKIE) in self._keys[:1]

    @staticmethod
    def is_foreign(request: Request) -> bool:
        """Whether it was meant for another host, or was sent by another site's page.

        Any port will do for the host, since a tunnel may bring a second marker in on another.
        """
        host = request.headers.get("Host", "")
        name, _, port = host.partition(":")
        origin = request.headers.get("Origin")
        return (
            name not in _HOST_NAMES
            or not (port or "80").isdecimal()
            or request.headers.get("Sec-Fetch-Site", "none") not in ("none", "same-origin")
            or (origin != f"http://{host}" and (origin is not None or request.method == "POST"))
        )


def _equal(given: str, secret: str) -> bool:
    return secrets.compare_digest(given.encode("utf-8", "replace"), secret.encode())
