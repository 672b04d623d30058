"""Reads the public surface of the voicemind that is installed, as JSON. Recording and testing both call these.

Old recordings are compared with what these return today, so add to them, but change nothing that they return.
"""

import copy
import dataclasses
import enum
import inspect
import json
import os
import runpy
import subprocess
import sys
import threading
import tomllib
import typing
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from unittest import mock

import click
import platformdirs

import voicemind
from tests.support.hub import ROOT
from voicemind import rules


def run(*arguments, cwd=ROOT, **variables):
    command = [sys.executable, "-m", "voicemind", *map(str, arguments)]
    env = {**os.environ, "PYTHONPATH": str(ROOT), **variables}
    return subprocess.run(command, capture_output=True, encoding="utf-8", cwd=cwd, env=env, check=False)


def _command():
    """Return the click command that `python -m voicemind` would run."""
    with mock.patch.object(click.Command, "main", autospec=True) as main:
        runpy.run_module("voicemind", run_name="__main__")
    return main.call_args.args[0]


def _portable(value, **places):
    """Return the value, with a name in place of the part of a path that differs between machines."""
    if not isinstance(value, Path):
        return list(value) if isinstance(value, tuple) else value
    name, place = next((name, place) for name, place in places.items() if value.is_relative_to(place))
    return Path(f"<{name}>", value.relative_to(place)).as_posix()


def _parameter(parameter):
    info = parameter.to_info_dict()
    kind, default = info["type"], info["default"]
    if callable(default):
        default = _portable(default(), checkout=ROOT, user_data=platformdirs.user_data_path())
    return {
        "flags": info["opts"] if isinstance(parameter, click.Option) else [],
        "off": dict.fromkeys(info["secondary_opts"], True),
        "takes": kind["param_type"].removesuffix("Range"),
        "repeats": info["multiple"] or info["nargs"] == -1,
        "required": info["required"],
        "default": default,
        **{name: kind[key] for name, key in (("choices", "choices"), ("least", "min"), ("most", "max")) if key in kind},
        **({"variable": info["envvar"]} if info["envvar"] else {}),
    }


def command_line():
    hub = _command()
    root = click.Context(hub, **hub.context_settings)
    found = {}
    for name in ("", *hub.list_commands(root)):
        command = hub.resolve_command(root, [name])[1] if name else hub
        command = copy.copy(command)
        command._help_option = None  # Click keeps the first that it makes, perhaps for a test that had no parent.
        parameters = command.get_params(click.Context(command, root))
        arguments = [one for one in parameters if isinstance(one, click.Argument)]
        for one in parameters:
            label = f"ARGUMENT {arguments.index(one) + 1}" if one in arguments else max(one.opts, key=len)
            found[f"{name} {label}".strip()] = _parameter(one)
        found[f"{name} needs".strip()] = sum(one.required for one in parameters)
    usual = str(platformdirs.user_config_path("voicemind", appauthor=False) / "settings.toml")
    found["settings are in <user_config>/voicemind/settings.toml"] = "".join(usual.split()) in "".join(
        hub.get_help(root).split()
    )
    return json.loads(json.dumps(found))


def settings(file):
    """Return the value that each of the hub's options takes from this settings file."""
    hub = _command()
    with mock.patch.dict(os.environ):
        for name in ("VOICEMIND_DATA", "VOICEMIND_MODELS"):
            os.environ.pop(name, None)
        values = hub.make_context("voicemind", ["--settings", str(file)]).params
    given = [one for one in hub.params if one.name in values]
    return {max(one.opts, key=len): _portable(values[one.name], beside_the_file=file.parent) for one in given}


def refusals():
    language = Path(voicemind.__file__).with_name("language") / "en.toml"
    return {"reasons": sorted(tomllib.loads(language.read_text(encoding="utf-8"))["refused"])}


def _signature(function):
    parameters = inspect.signature(function).parameters.values()
    return [
        ("" if one.kind is one.POSITIONAL_OR_KEYWORD else f"{one.kind.description} ")
        + str(one.replace(annotation=one.empty))
        for one in parameters
    ]


def _described(thing):
    if members := typing.get_args(thing):
        return {"members": sorted(member.__name__ for member in members)}
    if isinstance(thing, enum.EnumType):
        return {"values": {member.name: member.value for member in thing}, "is_text": issubclass(thing, str)}
    if not callable(thing):
        return {"type": type(thing).__name__}
    described = {"signature": _signature(thing)}
    if dataclasses.is_dataclass(thing):
        public = {name: value for name, value in inspect.getmembers(thing) if not name.startswith("_")}
        described["attributes"] = sorted({*public, *(field.name for field in dataclasses.fields(thing))})
        described["methods"] = {name: _described(value) for name, value in public.items() if inspect.isfunction(value)}
    return described


def python_names():
    modules = (voicemind, rules)
    return {f"{one.__name__}.{name}": _described(getattr(one, name)) for one in modules for name in one.__all__}


def _plain(value):
    if dataclasses.is_dataclass(value):
        fields = {field.name: _plain(getattr(value, field.name)) for field in dataclasses.fields(value)}
        return {type(value).__name__: fields}
    if isinstance(value, frozenset):
        return sorted(value)
    return [_plain(one) for one in value] if isinstance(value, tuple) else value


def seeded_game():
    """Return what each move led to, in a game that makes every kind of move, is won, and goes on face down."""
    chance, told = Random(1), {}
    game = rules.new_game([1, 2, 3, 4], chance, [rules.HouseRule.GENTLE])

    def make(*moves, tell=True):
        nonlocal game
        for move in moves:
            try:
                game, events = rules.apply(game, move, chance)
                outcome = {"events": _plain(events), "stage": game.stage, "seat 1": _plain(rules.seat_view(game, 1))}
            except rules.Refused as refused:
                outcome = {"refused": refused.reason}
            if tell:
                told[f"{len(told) + 1} {type(move).__name__}"] = outcome

    def open_play(tell=False):
        make(*map(rules.Ready, game.hands), rules.Open(), tell=tell)

    def lays():
        cards = sorted((card, seat) for seat, hand in game.hands.items() for card in hand)
        return [rules.Lay(seat, card, at=1.5) for card, seat in cards]

    make(lays()[0])
    open_play(tell=True)
    make(*lays())
    open_play()
    make(rules.Refocus(), rules.Propose(), rules.Decline(), rules.Propose(), *map(rules.Agree, game.hands))
    open_play()
    make(rules.LayTogether(frozenset(lay.card for lay in lays()[:2])))
    make(lays()[-1], rules.Withdraw(4))
    for _level in range(3, 9):
        open_play()
        make(*lays()[:-1], tell=False)
        make(*lays())
    told["won"] = _plain(game.progress)
    game = rules.play_blind(game, chance)
    for _level in range(1, 4):
        if not game.over:
            open_play()
            make(*sorted(lays(), key=lambda lay: -lay.seat))
    told["lost"] = {"stage": game.stage, "last level": _plain(game.past[-1])}
    told["again"] = _plain(rules.try_again(game, chance).progress)
    return json.loads(json.dumps(told))


@contextmanager
def _empty_site():
    """Yield the address of a site on loopback that has no files, and the list of paths that it is asked for."""
    asked = []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            asked.append(self.path)
            with suppress(OSError):
                self.send_error(404)

        do_HEAD = do_GET

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as site:
        threading.Thread(target=site.serve_forever, args=(0.05,), daemon=True).start()
        yield f"http://127.0.0.1:{site.server_port}", asked
        site.shutdown()


def recognizers_tried(choice):
    """Return the recognisers whose models `auto` tries to fetch, in order, given this recognizer.json."""
    with TemporaryDirectory() as folder, _empty_site() as (site, asked):
        Path(folder, "recognizer.json").write_bytes(choice.read_bytes())
        sites = {"VOICEMIND_VOSK_MIRROR": f"{site}/vosk", "HF_ENDPOINT": f"{site}/whisper", "NO_PROXY": "127.0.0.1"}
        run("hear", "unread.wav", VOICEMIND_DATA=folder, VOICEMIND_MODELS=folder, HF_HUB_OFFLINE="0", **sites)
    return list(dict.fromkeys(path.split("/")[1] for path in asked))


def recognizer_order(choice):
    return {"with the stored choice": recognizers_tried(choice)}


def heard():
    """Return what `hear --json` prints for each shape of command, for talk, and for a file that is not there."""
    sentences = ["start game", "I play forty two", "how many lives", "no big table", "real cards for three players"]
    files = {f"{text}.wav": text for text in (*sentences, "the weather was lovely yesterday")}
    with TemporaryDirectory() as folder:
        for name, text in files.items():
            subprocess.run(["espeak-ng", "-v", "en-us", "-s", "150", "-w", name, text], cwd=folder, check=True)
        result = run("hear", "--json", "--recognizer", "whisper", *files, "missing.wav", cwd=folder)
    lines = [json.loads(line) for line in result.stdout.splitlines()]
    return {
        "status": result.returncode,
        **{line["file"]: {**line, **({"error": "<text>"} if line.get("error") else {})} for line in lines},
    }


QUICK = (command_line, python_names, seeded_game, refusals)
