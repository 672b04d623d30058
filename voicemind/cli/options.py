"""Defines the options that several commands share."""

from functools import partial
from pathlib import Path

import click
import platformdirs

from voicemind import language as languages
from voicemind.cli.settings.values import CheckedOption

option = partial(click.option, cls=CheckedOption)

_FOLDER = click.Path(file_okay=False, path_type=Path)


def _default_data() -> Path:
    return platformdirs.user_data_path("voicemind", appauthor=False)


def _default_models() -> Path:
    checkout = Path(__file__).parents[2]
    if (checkout / "pyproject.toml").is_file() and (checkout / "models").is_dir():
        return checkout / "models"
    return _default_data() / "models"


data = option(
    "--data",
    type=_FOLDER,
    envvar="VOICEMIND_DATA",
    default=_default_data,
    metavar="DIR",
    help="Where games, records and the log are kept. Also VOICEMIND_DATA.",
)
models = option(
    "--models",
    type=_FOLDER,
    envvar="VOICEMIND_MODELS",
    default=_default_models,
    metavar="DIR",
    help="Where models are kept. Also VOICEMIND_MODELS.",
)
language = option(
    "--language",
    type=click.Choice(languages.codes()),
    default="en",
    show_default=True,
    help="The language that the hub hears and speaks.",
)
recognizer = option(
    "--recognizer",
    type=click.Choice(["auto", "vosk", "whisper", "none"]),
    default="auto",
    show_default=True,
    help="What hears speech. auto is Whisper for English, and Vosk for other languages and on a slow machine.",
)
model = option("--model", metavar="NAME|DIR", help="A model from `voicemind models`, or a folder that holds your own.")
microphone = option("--microphone", metavar="NAME", help="Part of a name from `voicemind devices`.")
loudspeaker = option("--loudspeaker", metavar="NAME", help="Part of a name from `voicemind devices`.")
satellite = option("--satellite", metavar="tcp://HOST:PORT", help="Hear and speak through a Wyoming satellite.")
voice = option("--voice", metavar="NAME", help="A voice from `voicemind voices`.")
speed = option(
    "--speed", type=click.FloatRange(0.5, 2.0), default=1.0, show_default=True, help="How fast the hub speaks."
)
mute = option("--mute/--no-mute", help="Make no sound. The lines are still printed and captioned.")
host = option("--host", default="0.0.0.0", metavar="ADDRESS", help="Where to serve the page. Default: everywhere.")
port = option("--port", type=click.IntRange(0, 65535), default=8484, metavar="PORT", help="Default: 8484.")
address = option("--address", metavar="ADDRESS", help="The address to put in the QR code, if the hub picks wrongly.")
