"""Defines the `voicemind` command. Subcommands load only when asked for, so that the hub starts quickly."""

from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from typing import Any

import click

from voicemind import __version__
from voicemind.cli import options, settings
from voicemind.cli.settings.values import shortened
from voicemind.errors import Problem
from voicemind.hub import logs
from voicemind.rules import HouseRule
from voicemind.rules.progress import SETUPS
from voicemind.web.code import check_code

SUBCOMMANDS = ("demo", "devices", "doctor", "hear", "history", "models", "service", "voices")
# The sections of --help. Any option that is not named here goes in the last.
HELP_SECTIONS = {
    "For a first evening": ("deck", "house_rule", "language", "mute"),
    "Hearing and speaking": ("microphone", "loudspeaker", "satellite", "voice", "speed", "recognizer", "model"),
    "Phones and the network": ("address", "code", "port", "host", "close_call"),
    "Files and the rest": (),
}


class _LazyGroup(settings.SettingsGroup):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(SUBCOMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in SUBCOMMANDS:
            return None
        command: click.Command = import_module(f"voicemind.cli.{cmd_name}").command
        return command

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        records = {one.name: record for one in self.get_params(ctx) if (record := one.get_help_record(ctx))}
        for title, names in HELP_SECTIONS.items():
            with formatter.section(title):
                formatter.write_dl([records.pop(name) for name in names or [*records]])
        self.format_commands(ctx, formatter)

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        with _short_errors():
            return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> object:
        logs.start()
        with _short_errors():
            return super().invoke(ctx)


@contextmanager
def _short_errors() -> Iterator[None]:
    """Have click show a `Problem` or a file's fault in one line, and cut any message that quotes a giant argument."""
    try:
        yield
    except BrokenPipeError:  # It comes from `| head`, and click ends quietly on it.
        raise
    except (Problem, OSError) as problem:
        raise click.ClickException(shortened(str(problem))) from None
    except click.UsageError as error:
        raise click.UsageError(shortened(error.format_message()), error.ctx) from None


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
    metavar="RULE",
    help=f"Switch on an unofficial rule, and give it again for another: {', '.join(reversed(HouseRule))}.",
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
@options.mute
@click.option("--appliance/--no-appliance", help='For a hub left on all day: silent until it hears "start game".')
@options.host
@options.port
@options.address
@click.option(
    "--code", type=options.checked(check_code), metavar="CODE", help="The table code. Default: three easy words."
)
@options.data
@options.models
@click.version_option(__version__, prog_name="voicemind", message="%(prog)s %(version)s")
@click.pass_context
def main(ctx: click.Context, /, **chosen: Any) -> None:  # noqa: ANN401
    """Play The Mind by voice and phones, offline.

    With no command, this runs the hub. Friends scan the code that it shows, and someone says "start game".
    To see and hear a game with no phone or microphone, run `voicemind demo`.
    """
    if ctx.invoked_subcommand is None:
        from voicemind.hub import running
        from voicemind.hub.options import HubOptions

        running.run(HubOptions(**chosen, phrases=settings.current().phrases))
