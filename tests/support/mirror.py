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
        self.starts = []  # The byte from which each request asked.
        self.drops_after = None  # Each connection drops after this many bytes.
        self.stalls_after = None  # Or it falls silent until the site closes.
        self.resumes = True
        self.content_type = "application/octet-stream"
        self.answers, self.over = threading.Event(), threading.Event()
        self.answers.set()

    def offer(self, name, content):
        self.files[f"/{name}"] = content
        return Remote(f"{self.url}/{name}", hashlib.sha256(content).hexdigest())


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append(self.path)
        self.server.answers.wait()
        with suppress(ConnectionError):
            self._answer(self.server)

    def _answer(self, site):
        if self.path not in site.files:
            self.send_error(404)
            return
        start = int(self.headers.get("Range", "bytes=0-")[6:-1]) if site.resumes else 0
        site.starts.append(start)
        content = site.files[self.path][start:]
        self.send_response(200 if not start else 206 if content else 416)
        self.send_header("Content-Length", str(len(content)))
        self.send_header("Content-Type", site.content_type)
        self.end_headers()
        self.wfile.write(content[: site.stalls_after or site.drops_after])
        if site.stalls_after:
            site.over.wait()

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
            mirror.over.set()
            mirror.shutdown()


def zipped(files):
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as opened:
        for name, content in files.items():
            opened.writestr(name, content)
    return archive.getvalue()
