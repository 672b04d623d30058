"""Defines the `voicemind` command. Subcommands load only when asked for, so that the hub starts quickly."""

from importlib import import_module
from typing import Any

import click

from voicemind import __version__
from voicemind.cli import options, settings
from voicemind.errors import Problem
from voicemind.hub import logs
from voicemind.rules import HouseRule
from voicemind.rules.progress import SETUPS

SUBCOMMANDS = ("demo", "devices", "doctor", "hear", "history", "models", "service", "voices")


class _LazyGroup(settings.SettingsGroup):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(SUBCOMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in SUBCOMMANDS:
            return None
        command: click.Command = import_module(f"voicemind.cli.{cmd_name}").command
        return command

    def invoke(self, ctx: click.Context) -> object:
        logs.start()
        try:
            return super().invoke(ctx)
        except Problem as problem:
            raise click.ClickException(str(problem)) from None


@click.group(
    cls=_LazyGroup,
    invoke_without_command=True,
    subcommand_metavar="[COMMAND [ARGS]...]",
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
)
@click.option(
    "--deck",
    type=click.IntRange(min(SETUPS), max(SETUPS)),
    metavar="PLAYERS",
    help="Referee a game with real cards, for this many players.",
)
@click.option(
    "--house-rule",
    type=click.Choice([rule.value for rule in HouseRule]),
    multiple=True,
    help="Switch on an unofficial rule. Give it again for each one.",
)
@click.option(
    "--close-call",
    type=click.IntRange(0, 5000),
    default=250,
    show_default=True,
    metavar="MS",
    help="How long a card that is out of order waits for a lower one. 0 is strict order of arrival.",
)
@options.language
@options.recognizer
@options.model
@options.microphone
@options.loudspeaker
@options.satellite
@options.voice
@options.speed
@click.option("--mute/--no-mute", help="Make no sound. The lines are still printed and captioned.")
@click.option("--appliance/--no-appliance", help='For a hub left on all day: silent until it hears "start game".')
@options.host
@options.port
@options.address
@click.option("--code", metavar="CODE", help="The table code. Default: three easy words.")
@options.data
@options.models
@click.version_option(__version__, prog_name="voicemind", message="%(prog)s %(version)s")
@click.pass_context
def main(ctx: click.Context, /, **chosen: Any) -> None:  # noqa: ANN401
    """Play The Mind by voice and phones, offline.

    With no command, this runs the hub. Friends scan the code that it shows, and someone says "start game".
    To see a game with no phone or microphone, run `voicemind demo`.
    """
    if ctx.invoked_subcommand is None:
        from voicemind.hub import running
        from voicemind.hub.options import HubOptions

        running.run(HubOptions(**chosen, phrases=settings.current().phrases))
