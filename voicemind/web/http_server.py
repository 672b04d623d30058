"""Adapts Werkzeug's threaded server so that it is safe to leave open on a home network."""

import errno
import logging
import socket
import sys
import threading
from collections import Counter
from contextlib import suppress
from typing import Any
from wsgiref.types import WSGIApplication

from werkzeug.serving import ThreadedWSGIServer, WSGIRequestHandler

from voicemind.errors import Problem
from voicemind.web import limits

log = logging.getLogger(__name__)


def bind(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    both = host == "::" and socket.has_dualstack_ipv6()
    try:
        return socket.create_server((host, port), family=family, backlog=128, dualstack_ipv6=both)
    except (OverflowError, TypeError, UnicodeError):
        raise Problem(f"Cannot listen on {host!r}, port {port}. Check --host and --port.") from None
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            problem = f"Port {port} is in use, perhaps by another hub. Stop that one, or choose another with --port."
        elif error.errno == errno.EACCES:
            problem = f"This user may not listen on port {port}. Choose another above 1023 with --port."
        else:
            problem = f"Cannot listen on {host!r}. Give --host one of this machine's addresses, or leave it out."
        raise Problem(problem) from None


class _Handler(WSGIRequestHandler):
    timeout = limits.REQUEST_WAIT
    disable_nagle_algorithm = True

    def log(self, type: str, message: str, *args: object) -> None:
        """Log nothing, since a request line holds the table code."""

    def version_string(self) -> str:
        return "voicemind"


class HttpServer(ThreadedWSGIServer):
    """Serves each request on a thread, and past the limit cuts off the busiest address's oldest request."""

    def __init__(self, bound: socket.socket, app: WSGIApplication) -> None:
        host, port = bound.getsockname()[:2]
        super().__init__(host, port, app, _Handler, fd=bound.fileno())
        self._requests: dict[socket.socket, str] = {}
        self._lock = threading.Lock()

    def release(self, connection: socket.socket) -> None:
        """Stop counting this connection as a request, since WebSockets have a limit of their own."""
        with self._lock:
            self._requests.pop(connection, None)

    def process_request(self, request: Any, client_address: Any) -> None:  # noqa: ANN401
        with self._lock:
            self._requests[request] = client_address[0]
            if len(self._requests) > limits.REQUESTS:
                [(busiest, _)] = Counter(self._requests.values()).most_common(1)
                oldest = next(connection for connection, address in self._requests.items() if address == busiest)
                del self._requests[oldest]
                with suppress(OSError):
                    oldest.shutdown(socket.SHUT_RDWR)
        super().process_request(request, client_address)

    def shutdown_request(self, request: Any) -> None:  # noqa: ANN401
        self.release(request)
        super().shutdown_request(request)

    def handle_error(self, request: object, client_address: object) -> None:
        log.debug("A malformed or broken request was dropped: %s.", type(sys.exception()).__name__)
