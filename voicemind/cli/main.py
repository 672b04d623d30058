"""The `voicemind` command. Subcommands load only when asked for, so that the hub starts quickly."""

from importlib import import_module
from typing import Any

import click

from voicemind import __version__
from voicemind.cli import hub_options, settings
from voicemind.errors import Problem
from voicemind.hub import logs

SUBCOMMANDS = ("demo", "devices", "doctor", "hear", "history", "models", "service", "voices")


class _Commands(settings.SettingsGroup):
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
    cls=_Commands,
    invoke_without_command=True,
    subcommand_metavar="[COMMAND [ARGS]...]",
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
)
@hub_options.declare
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
