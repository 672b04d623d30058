"""The options of `voicemind` itself, which runs the hub."""

from collections.abc import Callable

import click

from voicemind.cli import options
from voicemind.rules import HouseRule
from voicemind.rules.progress import SETUPS

_OPTIONS = (
    click.option(
        "--deck",
        type=click.IntRange(min(SETUPS), max(SETUPS)),
        metavar="PLAYERS",
        help="Referee a game with real cards, for this many players.",
    ),
    click.option(
        "--house-rule",
        type=click.Choice([rule.value for rule in HouseRule]),
        multiple=True,
        help="Switch on an unofficial rule. Give it again for each one.",
    ),
    click.option(
        "--close-call",
        type=click.IntRange(0, 5000),
        default=250,
        show_default=True,
        metavar="MS",
        help="How long a card that is out of order waits for a lower one. 0 is strict order of arrival.",
    ),
    options.language,
    options.recognizer,
    options.model,
    options.microphone,
    options.loudspeaker,
    options.satellite,
    options.voice,
    options.speed,
    click.option("--mute/--no-mute", help="Make no sound. The lines are still printed and captioned."),
    click.option("--appliance/--no-appliance", help='For a hub left on all day: silent until it hears "start game".'),
    options.host,
    options.port,
    options.address,
    click.option("--code", metavar="CODE", help="The table code. Default: three easy words."),
    options.data,
    options.models,
)


def declare(command: Callable[..., None]) -> Callable[..., None]:
    for option in reversed(_OPTIONS):
        command = option(command)
    return command
