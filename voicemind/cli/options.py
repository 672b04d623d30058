"""Defines the options that several commands share."""

import math
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Any

import click
import platformdirs

from voicemind import language as languages
from voicemind.cli import settings
from voicemind.errors import Problem
from voicemind.hearing.choice import Choice
from voicemind.language.phrases import Phrasebook
from voicemind.web.address import Invite

FOLDER = click.Path(file_okay=False, path_type=Path)


def checked(check: Callable[[str], object]) -> Callable[[str], str]:
    """Return an option's type, which takes any text for which `check` raises no `Problem`."""

    def convert(text: str) -> str:
        try:
            check(text)
        except Problem as problem:
            raise click.BadParameter(str(problem)) from None
        return text

    return convert


def _satellite(url: str) -> None:
    from voicemind.audio.satellite import address

    address(url)


class _Speed(click.FloatRange):
    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> float:  # noqa: ANN401
        speed = super().convert(value, param, ctx)
        return self.fail("nan is no speed.") if math.isnan(speed) else speed  # It is neither above nor below a range.


def _default_data() -> Path:
    return platformdirs.user_data_path("voicemind", appauthor=False)


def _default_models() -> Path:
    checkout = Path(__file__).parents[2]
    if (checkout / "pyproject.toml").is_file() and (checkout / "models").is_dir():
        return checkout / "models"
    return _default_data() / "models"


data = click.option(
    "--data",
    type=FOLDER,
    envvar="VOICEMIND_DATA",
    default=_default_data,
    metavar="DIR",
    help="Where games, records and the log are kept. Also VOICEMIND_DATA.",
)
models = click.option(
    "--models",
    type=FOLDER,
    envvar="VOICEMIND_MODELS",
    default=_default_models,
    metavar="DIR",
    help="Where models are kept. Also VOICEMIND_MODELS.",
)
language = click.option(
    "--language",
    type=click.Choice(languages.codes()),
    default="en",
    show_default=True,
    help="The language that the hub hears and speaks.",
)
recognizer = click.option(
    "--recognizer",
    type=click.Choice(["auto", "vosk", "whisper", "none"]),
    default="auto",
    show_default=True,
    help="What hears speech. auto is Whisper for English, and Vosk for other languages.",
)
model = click.option(
    "--model", metavar="NAME|DIR", help="A model from `voicemind models`, or a folder that holds your own."
)
microphone = click.option("--microphone", metavar="NAME", help="Part of a name from `voicemind devices`.")
loudspeaker = click.option("--loudspeaker", metavar="NAME", help="Part of a name from `voicemind devices`.")
satellite = click.option(
    "--satellite",
    type=checked(_satellite),
    metavar="tcp://HOST:PORT",
    help="Hear and speak through a Wyoming satellite.",
)
voice = click.option("--voice", metavar="NAME", help="A voice from `voicemind voices`, or `system`.")
speed = click.option("--speed", type=_Speed(0.5, 2.0), default=1.0, show_default=True, help="How fast the hub speaks.")
mute = click.option("--mute/--no-mute", help="Make no sound. The lines are still printed and captioned.")
host = click.option(
    "--host", default="0.0.0.0", metavar="ADDRESS", help="Where to serve the page. Default: everywhere."
)
port = click.option("--port", type=click.IntRange(0, 65535), default=8484, metavar="PORT", help="Default: 8484.")
address = click.option(
    "--address",
    type=checked(lambda text: Invite("", 0, "", text)),
    metavar="ADDRESS",
    help="The address to put in the QR code, if the hub picks wrongly.",
)


def hearing(command: Callable[..., None]) -> Callable[..., None]:
    """Add the options that decide what hears, and give them to the command as one `choice`."""

    @wraps(command)
    def with_choice(
        language: str, recognizer: str, model: str | None, models: Path, data: Path, **others: object
    ) -> None:
        phrasebook = Phrasebook(languages.load(language), settings.current().phrases)
        command(choice=Choice(phrasebook, models, recognizer, model, data), **others)

    return language(recognizer(model(models(data(with_choice)))))
