"""Takes a real hub through a conversation, one step at a time, to record its answers or to compare them.

A step is one line of a recording. It holds one action, and then what that led to:

- `answer` is what a request or a command gave back.
- `sees` is what changed in the views. "screen" never joins, and a phone's view is the screen's but for `PERSONAL`.
- `gets` is each connection's other messages.

What is not promised, or depends on the time, is masked as "<text>", "<number>" or the like.
"""

import http.client
import json
import socket
import sqlite3
import sys
import time
from contextlib import ExitStack, closing

from tests.release.facts import run
from tests.release.recordings import breaks
from tests.support.hub import PATIENCE, Hub, until

PROGRAM = (sys.executable, "-m", "tests.release.stacked")
PERSONAL = ("you", "hand", "can", "agreed", "benched")
_REPLIES = ("welcome", "refused", "speech", "pong")
_MASKED = {"text", "token", "wav", "at", "near", "lines"}
_KINDS = {str: "<text>", int: "<number>", float: "<number>", bool: "<boolean>", list: "<list>"}
_LESSON_CARDS = ("hand", "pile", "discards", "mistake", "last_level")


class Conversation(ExitStack):
    def __init__(self, release, data):
        super().__init__()
        self.hub, self._stored, self._data = None, release / "stored", data
        self._phones, self._read, self._views, self._round = {}, {}, {}, None

    def record(self, step):
        """Take the step, and return it with all that it led to."""
        step = dict(step)
        pause = step.pop("pause", 0.25)
        answer = self._take(step)
        time.sleep(pause)  # With nothing yet to compare with, only quiet shows that the hub has done.
        now = self._observe(answer)
        views = {name: _personal(name, view) for name, view in now.pop("sees").items()}
        sees = {name: change for name, view in views.items() if (change := _change(self._views.get(name), view))}
        gets = {} if "start" in step else now["gets"]  # The greeting may be over before the screen connects.
        now["gets"] = _filled({name: _filled(got) for name, got in gets.items()})
        self._views = views
        self._move_on()
        return {**step, **_filled({**now, "sees": sees})}

    def replay(self, step):
        """Take a recorded step, and wait until the hub has answered as it did then."""
        answer = self._take(step)
        for name, change in step.get("sees", {}).items():
            self._views[name] = _changed(self._views.get(name), change)
        then = {
            "answer": step.get("answer"),
            "new_round": step.get("new_round", False),
            "sees": {name: {**self._views["screen"], **self._views[name]} for name in self._phones},
            "gets": {name: {"replies": [], **step.get("gets", {}).get(name, {})} for name in self._phones},
        }
        if then["new_round"] and not step.get("sees", {}).get("screen", {}).keys() & {"phase", "level"}:
            del then["new_round"]  # It is only promised to rise at a change of phase or level.
        action = {key: value for key, value in step.items() if key not in ("answer", "sees", "gets")}
        until(lambda: not breaks(then, self._observe(answer)), lambda: (action, breaks(then, self._observe(answer))))
        self._move_on()

    def _take(self, step):
        """Carry out the step's action, and return a function that gives its answer."""
        answer = None
        match step:
            case {"run": arguments}:
                return lambda: json.loads(run(*arguments, "--data", self._data).stdout)
            case {"database": name}:
                self._data.mkdir()
                with closing(sqlite3.connect(self._data / "voicemind.db")) as connection:
                    connection.executescript((self._stored / name).read_text(encoding="utf-8"))
            case {"start": options}:
                answer = self._start(options)
            case {"deal": hands}:
                self.hub.deal(*hands)
            case {"drop": name}:
                self._phones.pop(name).close()
            case {"from": name, "send": message}:
                self._send(name, message)
            case {"request": line}:
                paths = (line.replace("{n}", str(n)) for n in range(step.get("times", 1)))
                answers = [self._request(*path.split(), step.get("body"), step.get("headers", {})) for path in paths]
                answer = max(answers, key=lambda one: one["status"])
        return lambda: answer

    def _start(self, options):
        satellite = self.enter_context(socket.create_server(("127.0.0.1", 0)))
        places = {"stored": self._stored, "satellite": f"tcp://127.0.0.1:{satellite.getsockname()[1]}"}
        options = [option.format(**places) for option in options]
        self.hub = self.enter_context(Hub(*options, data=self._data, code=None, program=PROGRAM))
        self._phones["screen"] = self.hub.phone()
        return {"code": self.hub.code}

    def _send(self, name, message):
        if name not in self._phones:
            self._phones[name], self._read[name] = self.hub.phone(), 0
        phone = self._phones[name]
        known = {
            "<this round>": self._round,
            "<last round>": self._round - 1,
            "<my lowest>": min(phone.view["hand"], default=None),
            **{f"<{other}'s token>": one.token for other, one in self._phones.items()},
        }
        start = len(phone.messages)
        phone.socket.send(json.dumps({key: known.get(str(value), value) for key, value in message.items()}))
        phone.send("ping")  # A connection's messages are handled in order, so its answer shows that ours has been.
        pongs = 2 if message["type"] == "ping" else 1
        until(lambda: phone.messages[start:].count({"type": "pong"}) == pongs, "a pong")
        del phone.messages[phone.messages.index({"type": "pong"}, start)]
        phone.token = next((one["token"] for one in phone.messages[start:] if one["type"] == "welcome"), phone.token)

    def _request(self, method, path, body, headers):
        with closing(http.client.HTTPConnection("127.0.0.1", self.hub.port, timeout=PATIENCE)) as connection:
            connection.request(method, path, body and body.encode(), headers)
            response = connection.getresponse()
            text = response.read().decode().replace(f":{self.hub.port}", ":<port>")
        kind = response.headers.get_content_type()
        body = _masked(json.loads(text)) if kind == "application/json" else text and "<text>"
        return {"status": response.status, "type": kind, "body": body}

    def _observe(self, answer):
        screen = self._phones.get("screen")
        return {
            "answer": answer(),
            "new_round": self._round is not None and screen.view["round"] > self._round,
            "sees": {name: _view(phone.view) for name, phone in self._phones.items()},
            "gets": {name: self._messages(name) for name in self._phones},
        }

    def _messages(self, name):
        messages = _masked(self._phones[name].messages[self._read.get(name, 0) :])
        kinds = ("line", "cue") if name == "screen" else ("probe",)
        notices = [_masked(one, {"id"}) for one in messages if one["type"] in kinds]
        return {
            "replies": [one for one in messages if one["type"] in _REPLIES],
            "notices": [one for place, one in enumerate(notices) if one not in notices[:place]],
        }

    def _move_on(self):
        self._read = {name: len(phone.messages) for name, phone in self._phones.items()}
        self._round = self._phones["screen"].view["round"] if self._phones else None


def _filled(fields):
    return {key: value for key, value in fields.items() if value}


def _masked(value, keys=_MASKED):
    if isinstance(value, list):
        return [_masked(one, keys) for one in value]
    if not isinstance(value, dict):
        return value
    return {
        key: _KINDS[type(one)] if key in keys and one not in (None, "", []) else _masked(one, keys)
        for key, one in value.items()
    }


def _view(view):
    view = _masked(view, {*_MASKED, "round"})
    view["rewards"] = [list(pair) for pair in sorted(view["rewards"].items())]
    return view | dict.fromkeys(_LESSON_CARDS if view["lesson"] else (), "<any>")


def _personal(name, view):
    return view if name == "screen" else {key: view[key] for key in PERSONAL}


def _change(old, new):
    """Return the parts of a view that differ. Entries of a list go by their place, and `can` is "+added -removed"."""
    change, old = {}, old or {}
    for key, value in new.items():
        before = old.get(key)
        if key == "can":
            before, value = set(before or ()), set(value)
            if before != value:
                change[key] = " ".join(sorted([*map("+{}".format, value - before), *map("-{}".format, before - value)]))
        elif key == "players" and before and len(before) == len(value) and before != value:
            change[key] = _filled({str(place): _change(before[place], one) for place, one in enumerate(value)})
        elif key not in old or before != value:
            change[key] = value
    return change


def _changed(old, change):
    """Return the view that `_change` made this change from."""
    view = {"can": [], **(old or {})}
    for key, value in change.items():
        if key == "can":
            value = sorted(set(view[key]) ^ {word[1:] for word in value.split()})
        elif key == "players" and isinstance(value, dict):
            value = [player | value.get(str(place), {}) for place, player in enumerate(view[key])]
        view[key] = value
    return view
