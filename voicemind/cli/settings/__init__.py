"""Applies the optional settings file. Its keys are the hub's options, so a new option needs no more code here.

The file supplies defaults, which environment variables and options beat. A subcommand takes those that it has.
"""

import os
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

import click
import platformdirs

from voicemind import language as languages
from voicemind.cli.settings.file import BACKSLASH_HINT, read_toml
from voicemind.cli.settings.values import expected, nearest
from voicemind.errors import Problem
from voicemind.language.meanings import MEANINGS
from voicemind.language.phrases import Phrasebook

_MAY_BE_PATHS = ("model", "voice")
_PHRASES = "phrases"
_LOADED = "voicemind.settings"
_LEFT_TO_SUBCOMMAND = "voicemind.settings.later"


@dataclass(frozen=True)
class Settings:
    path: Path | None = None
    options: Mapping[str, object] = field(default_factory=dict)  # By the option's name, without its dashes.
    phrases: Mapping[str, list[str]] = field(default_factory=dict)  # For `Phrasebook`.


def current() -> Settings:
    """Return the running command's settings. Click knows them only on that command's thread."""
    context = click.get_current_context(silent=True)
    settings: Settings = context.meta.get(_LOADED, Settings()) if context else Settings()
    return settings


def usual_path() -> Path:
    return platformdirs.user_config_path("voicemind", appauthor=False) / "settings.toml"


class SettingsGroup(click.Group):
    """This group gives itself and each subcommand `--settings`, and the file's values as defaults."""

    def __init__(self, *arguments: Any, **keywords: Any) -> None:  # noqa: ANN401
        super().__init__(*arguments, **keywords)
        self.params.append(_OPTION)

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        # The subcommand may name another file, or only ask for help, and then a fault in the usual one must not matter.
        ctx.meta[_LEFT_TO_SUBCOMMAND] = bool(args) and not args[0].startswith("-")
        return super().parse_args(ctx, args)

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        name, command, rest = super().resolve_command(ctx, args)
        if command and _OPTION not in command.params:
            command.params.append(_OPTION)
        return name, command, rest


def _apply(context: click.Context, option: click.Parameter, path: Path | None) -> None:
    if context.resilient_parsing or context.meta.pop(_LEFT_TO_SUBCOMMAND, False):
        return
    typed = context.get_parameter_source(str(option.name)) is click.core.ParameterSource.COMMANDLINE
    if typed or _LOADED not in context.meta:
        usual = usual_path()
        path = path or next(filter(Path.is_file, [usual, Path(f"{usual}.txt")]), None)  # Notepad adds .txt unasked.
        context.meta[_LOADED] = load(path, context.find_root().command) if path else Settings()
    values = context.meta[_LOADED].options
    context.default_map = {
        str(option.name): values[key] for key, option in options_of(context.command).items() if key in values
    }


_OPTION = click.Option(
    ["--settings"],
    type=click.Path(dir_okay=False, path_type=Path),
    envvar="VOICEMIND_SETTINGS",
    is_eager=True,
    expose_value=False,
    callback=_apply,
    metavar="FILE",
    help=f"A TOML file of defaults for these options, in place of {usual_path()}. Also VOICEMIND_SETTINGS.",
)


def load(path: Path, hub: click.Command) -> Settings:
    """Read the file and check all of it against the options of `hub`, whichever command is running."""
    path = Path(os.path.expanduser(path)).absolute()  # noqa: PTH111  Path.expanduser raises for an unknown ~name.
    table, known = read_toml(path), options_of(hub)
    phrases = table.pop(_PHRASES, {})
    try:
        values = _option_values(table, known, path.parent)
        return Settings(path, values, _phrases(phrases, known, str(values.get("language", "en"))))
    except Problem as problem:
        raise Problem(f"{path}: {problem}") from None


def _option_values(table: Mapping[str, object], known: Mapping[str, click.Option], folder: Path) -> dict[str, object]:
    values: dict[str, object] = {}
    for key, value in table.items():
        name = key.replace("_", "-")
        if name not in known:
            heading = isinstance(value, dict) and not known.keys().isdisjoint(value)
            advice = "Settings go at the top, under no heading." if heading else nearest(key, [*known, _PHRASES])
            raise Problem(f"there is no setting {key!r}. {advice}")
        if name in values:
            raise Problem(f"{name} was already set above. Keep one of the two.")
        check = partial(_checked, key, known[name], folder)
        values[name] = [check(item) for item in _listed(value)] if known[name].multiple else check(value)
    return values


def options_of(command: click.Command) -> dict[str, click.Option]:
    options = (option for option in command.params if isinstance(option, click.Option) and option.expose_value)
    return {max(option.opts, key=len).removeprefix("--"): option for option in options}


def resolve_path(key: str, option: click.Option, value: str, folder: Path) -> str:
    """Return the value, made absolute from `folder` if it is a path."""
    place = folder / os.path.expanduser(value)  # noqa: PTH111  Path.expanduser raises for an unknown ~name.
    is_path = isinstance(option.type, click.Path) or (key in _MAY_BE_PATHS and os.path.exists(place))  # noqa: PTH110
    return str(place) if is_path else value


def _checked(key: str, option: click.Option, folder: Path, value: object) -> object:
    """Return the value as it would be typed after the option, or raise if the option would not take it."""
    text = str(value).strip(" ")
    try:
        if not text or not isinstance(value, str | int | float) or (isinstance(value, bool) and not option.is_flag):
            raise click.BadParameter("Write some text in quotes, or take the line out.")
        if re.search(r"[\x00-\x1f]", text):
            raise click.BadParameter(BACKSLASH_HINT)  # "C:\temp" holds a tab.
        converted = option.type.convert(text := resolve_path(key, option, text, folder), option, None)
    except click.BadParameter as error:
        shown = str(value).lower() if isinstance(value, bool) else repr(value)
        raise Problem(f"{key} cannot be {shown}. {expected(option, value) or error.message}") from None
    return converted if option.is_flag else text


def _phrases(table: object, options: Mapping[str, click.Option], code: str) -> dict[str, list[str]]:
    if not isinstance(table, dict):
        raise Problem('write [phrases] on a line of its own, then such lines as refocus = ["hold on"].')
    phrases: dict[str, list[str]] = {}
    for key, value in table.items():
        name = key.replace("-", "_")
        if name not in MEANINGS:
            misplaced = key.replace("_", "-") in options
            advice = "As a setting, it goes above [phrases]." if misplaced else nearest(key, MEANINGS)
            raise Problem(f"there is no command {key!r} to give a phrase. {advice}")
        for phrase in _listed(value):
            if not isinstance(phrase, str):
                raise Problem(f"a phrase for {key} must be text in quotes, and settings go above [phrases].")
            phrases.setdefault(name, []).append(phrase)
    if phrases:
        Phrasebook(languages.load(code), phrases)  # It raises for a phrase that it cannot use.
    return phrases


def _listed(value: object) -> list[object]:
    return value if isinstance(value, list) else [value]
