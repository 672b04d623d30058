"""A download site on loopback that can misbehave, and small zips to put on it."""

import hashlib
import io
import threading
import zipfile
from collections import namedtuple
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

Remote = namedtuple("Remote", "url sha256")


class Mirror(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.files = {}
        self.requests = []
        self.drops_after = None  # The connection drops after this many bytes.
        self.answers = threading.Event()
        self.answers.set()

    def offer(self, name, content):
        self.files[f"/{name}"] = content
        return Remote(f"{self.url}/{name}", hashlib.sha256(content).hexdigest())


class _Handler(BaseHTTPRequestHandler):
    def do_HEAD(self):
        self.server.answers.wait()
        with suppress(ConnectionError):
            self.send_response(200 if self.path in self.server.files else 404)
            self.end_headers()

    def do_GET(self):
        self.server.requests.append(self.path)
        self.server.answers.wait()
        with suppress(ConnectionError):
            self._answer()

    def _answer(self):
        if self.path not in self.server.files:
            self.send_error(404)
            return
        content = self.server.files[self.path]
        self.send_response(200)
        self.send_header("Content-Length", str(len(content)))
        self.end_headers()
        self.wfile.write(content[: self.server.drops_after])

    def log_message(self, *_):
        pass


@contextmanager
def serving():
    with Mirror() as mirror:
        threading.Thread(target=mirror.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield mirror
        finally:
            mirror.answers.set()
            mirror.shutdown()


def zipped(files):
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as opened:
        for name, content in files.items():
            opened.writestr(name, content)
    return archive.getvalue()
