"""The routes, and the guards in front of them."""

import mimetypes
import time
from collections.abc import Callable
from pathlib import Path
from urllib.parse import parse_qs

import msgspec
from flask import Flask, Response, abort, jsonify, render_template, request

from voicemind.commands import Place, Verb
from voicemind.language.wording import Wording
from voicemind.web import limits
from voicemind.web.address import Invite
from voicemind.web.guards import CodeCheck, check_host, check_origin, own_names
from voicemind.web.protocol import decode, refusal
from voicemind.web.rate_limit import RateLimit
from voicemind.web.wire import Wire

_PACKAGE = Path(__file__).parents[1]
PHONE_UI = _PACKAGE / "phone_ui" if (_PACKAGE / "phone_ui").is_dir() else _PACKAGE.parent / "phone_ui"

_MENU_FIELDS = ("place", "topics", "optional", "switch")
_STATUS = {"no_sentence": 400, "bad_message": 400, "too_big": 413, "too_fast": 429, "too_many_guesses": 429}
_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; font-src 'self'; manifest-src 'self'; "
    "img-src 'self' data:; media-src 'self' blob: data:; base-uri 'none'; form-action 'self'; frame-ancestors 'none'; "
    "connect-src 'self'"
)
# Windows takes these from its registry, where they are often wrong, and browsers refuse a mistyped module.
_TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml", ".html": "text/html"}


class _Sentence(msgspec.Struct):
    text: str


class App(Flask):
    def __init__(
        self,
        wording: Wording,
        invite: Invite,
        *,
        health: Callable[[], dict[str, bool]],
        say: Callable[[str], list[str]],
        converse: Callable[[Wire], None],
    ) -> None:
        super().__init__(__name__, static_folder=PHONE_UI, static_url_path="/static", template_folder=PHONE_UI)
        for suffix, kind in _TYPES.items():
            mimetypes.add_type(kind, suffix)
        self._wording = wording
        self._invite = invite
        self._say = say
        self._converse = converse
        self._names = own_names(invite.fixed_host)
        self._codes = CodeCheck(invite.code)
        self._sentences = RateLimit(limits.MESSAGES_A_SECOND, limits.MESSAGES_A_SECOND)

        self.before_request(self._guard)
        self.after_request(self._harden)
        self.add_url_rule("/", "phone", lambda: self._page("index.html"))
        self.add_url_rule("/table", "table", lambda: self._page("table.html"))
        self.add_url_rule("/health", "health", health)
        self.add_url_rule("/words.json", "words", self._words)
        self.add_url_rule("/invite.json", "invite", self._invitation)
        self.add_url_rule("/qr.svg", "qr", self._qr_code)
        self.add_url_rule("/say", "say", self._hear, methods=["POST"])
        self.add_url_rule("/ws", "socket", self._socket, websocket=True)

    def _guard(self) -> Response | None:
        host = request.headers.get("Host", "")
        reason = check_host(host, self._names) or check_origin(request.headers.get("Origin"), host)
        return self._refused(reason) if reason else None

    def _harden(self, response: Response) -> Response:
        host = request.headers.get("Host", "")
        # Safari before 15.4 does not count the page's own socket as 'self'.
        socket = "" if check_host(host, self._names) else f" ws://{host}"
        response.headers["Content-Security-Policy"] = _POLICY + socket
        response.headers["X-Content-Type-Options"] = "nosniff"
        response.headers["Referrer-Policy"] = "no-referrer"  # The page's address holds the code.
        response.headers["Cross-Origin-Resource-Policy"] = "same-origin"
        response.headers.setdefault("Cache-Control", "no-store")
        return response

    def _check_code(self) -> str | None:
        return self._codes.check(request.args.get("code", ""), request.remote_addr or "", time.monotonic())

    def _require_code(self) -> None:
        if reason := self._check_code():
            abort(self._refused(reason))

    def _refused(self, reason: str, page: Response | None = None) -> Response:
        response = page or jsonify(refusal(self._wording, reason))
        response.status_code = _STATUS.get(reason, 403)
        if response.status_code == 429:
            response.headers["Retry-After"] = str(round(1 / limits.GUESSES_A_SECOND))
        return response

    def _page(self, name: str) -> Response:
        """Serve a page even without the right code: it holds no secret, and asks for the code itself."""
        no_script = self._wording.line("page.trouble.no_script")
        page = Response(render_template(name, language=self._wording.language.code, no_script=no_script))
        reason = self._check_code() if request.args.get("code") else None
        return self._refused(reason, page) if reason else page

    def _words(self) -> dict[str, object]:
        rows = [
            {"type": verb.message_type, **{key: value for key in _MENU_FIELDS if (value := getattr(verb.row, key))}}
            for verb in Verb
            if verb.row.place is not Place.OWN
        ]
        return {**self._wording.page(), "language": self._wording.language.code, "commands": rows}

    def _invitation(self) -> dict[str, str]:
        self._require_code()
        return {"url": self._invite.url, "address": self._invite.address, "code": self._invite.code}

    def _qr_code(self) -> Response:
        self._require_code()
        return Response(self._invite.qr_svg(), mimetype="image/svg+xml")

    def _socket(self) -> Response:
        self._require_code()
        try:
            wire = Wire(request.environ["werkzeug.socket"], request.headers)
        except ValueError:
            return self._refused("bad_message")
        self._converse(wire)
        return Response(status=204)  # Never sent: the socket is shut by now.

    def _hear(self) -> Response:
        self._require_code()
        if not self._sentences.take(time.monotonic()):
            return self._refused("too_fast")
        request.max_content_length = limits.MESSAGE_BYTES + 1
        if (request.content_length or 0) > limits.MESSAGE_BYTES or len(request.get_data()) > limits.MESSAGE_BYTES:
            return self._refused("too_big")
        if not (sentence := _sentence().strip()):
            return self._refused("no_sentence")
        lines = self._say(sentence)
        if request.accept_mimetypes.best_match(["application/json", "text/plain"]) == "text/plain":
            return Response("\n".join(lines), mimetype="text/plain")
        return jsonify(text="\n".join(lines), lines=lines)


def _sentence() -> str:
    """Return the sentence in the request. Its content decides how it is read, as `curl -d` calls everything a form."""
    if request.mimetype == "multipart/form-data":
        return request.form.get("text", "")
    try:
        body = request.get_data().decode("utf-8-sig").strip()
    except UnicodeError:
        return ""
    if request.is_json or body.startswith("{"):
        sentence = decode(body, _Sentence)
        return sentence.text if sentence else decode(body, str) or ""
    if "=" in body and request.mimetype != "text/plain":
        return parse_qs(body).get("text", [""])[0]
    return body
