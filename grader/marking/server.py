"""Serving one batch folder on the loopback interface."""

import errno
import logging
import os
import socket
from collections.abc import Callable
from pathlib import Path

from waitress.server import create_server

from grader.errors import UsageError
from grader.marking.access import HOST, TokenGate
from grader.marking.app import create_app
from grader.marking.page_refresh import PageRefresher
from grader.marking.session import MarkingSession


class MarkingServer:
    def __init__(self, root: Path, port: int, marker: str, announce: Callable[[str], None]) -> None:
        """Port 0 takes any that is free. `announce` is given each new address after the first."""
        self.session = MarkingSession(root)
        if not os.access(root, os.W_OK):
            raise UsageError(f"{root} cannot be written to, so no mark could be saved there.")
        self.access = TokenGate(announce)
        self.refresher = PageRefresher(root)
        listener = _listen(port)
        self.access.port = listener.getsockname()[1]
        app = create_app(self.session, self.access, self.refresher, marker)
        # It would remark on each request that waits for a thread.
        logging.getLogger("waitress.queue").setLevel(logging.ERROR)
        self._server = create_server(app, sockets=[listener], ident="grader")

    def run(self) -> None:
        """Serves until Ctrl-C, and then brings the batch's pages up to date."""
        self.refresher.start()
        try:
            self._server.run()
        finally:
            self._server.close()
            self.refresher.close()


def _listen(port: int) -> socket.socket:
    try:
        return socket.create_server((HOST, port))
    except OSError as error:
        cause = "is in use" if error.errno == errno.EADDRINUSE else f"is refused: {error.strerror}"
        raise UsageError(f"Port {port} {cause}. Choose another, or leave out --port.") from error
