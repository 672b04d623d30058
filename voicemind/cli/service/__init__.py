"""`voicemind service` starts the hub at boot, as a game speaker with no screen."""

import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import click

from voicemind.cli import settings
from voicemind.cli.service import unattended
from voicemind.cli.service.unit import MARK, unit_text
from voicemind.errors import Problem

NAME = "voicemind.service"
UNIT_FOLDER = Path("/etc/systemd/system")
_SIGN_OF_SYSTEMD = Path("/run/systemd/system")
_FOLDER_VARIABLES = ("VOICEMIND_DATA", "VOICEMIND_MODELS", "XDG_CONFIG_HOME", "XDG_DATA_HOME")
_HOME_OF_PACKAGE = Path(__file__).parents[3]


@click.command("service", context_settings={"ignore_unknown_options": True})
@click.argument("action", type=click.Choice(["install", "remove", "print"]))
@click.argument("hub_options", nargs=-1, type=click.UNPROCESSED)
@click.option(
    "--folder",
    type=click.Path(file_okay=False, path_type=Path),
    metavar="DIR",
    help=f"Use the unit file there, not in {UNIT_FOLDER}, and leave systemd alone.",
)
@click.pass_context
def command(context: click.Context, action: str, hub_options: tuple[str, ...], folder: Path | None) -> None:
    """Make this machine a game speaker (Linux).

    `install` sets up a systemd unit that runs `voicemind --appliance` as you, now and at every boot, with any of the
    hub's options that you add. It uses sudo where it must. `remove` undoes that, and `print` only shows the unit.
    """
    if sys.platform != "linux":
        raise Problem("The service needs Linux with systemd. Here, have `voicemind --appliance` run when you log in.")
    if action == "remove":
        _remove(folder)
        return
    variables = {name: str(Path(value).absolute()) for name in _FOLDER_VARIABLES if (value := os.environ.get(name))}
    if (_HOME_OF_PACKAGE / "pyproject.toml").is_file():  # A clone, which scripts/play finds in the same way.
        variables["PYTHONPATH"] = str(_HOME_OF_PACKAGE)
    uid = int(os.environ.get("SUDO_UID", 0)) if os.geteuid() == 0 else os.geteuid()
    unit = unit_text(sys.executable, _hub_arguments(context.find_root().command, hub_options), uid, variables)
    if action == "print":
        click.echo(unit, nl=False)
    else:
        _install(unit, uid, folder)


def _hub_arguments(hub: click.Command, given: tuple[str, ...]) -> list[str]:
    """Return the hub's arguments with absolute paths. They are checked now, as an error at boot has no screen."""
    chosen = settings.current().path
    arguments = ["--settings", str(chosen)] if chosen and chosen != settings.usual_path() else []
    with hub.make_context("voicemind", [*arguments, *given]) as context:
        if stray := hub.make_parser(context).parse_args(list(given))[1]:
            raise Problem(f"{stray[0]!r} is not one of the hub's options. `voicemind --help` lists them.")
        for key, option in settings.options_of(hub).items():
            name = str(option.name)
            if key == "appliance" or context.get_parameter_source(name) is not click.core.ParameterSource.COMMANDLINE:
                continue
            value = context.params[name]
            if option.is_flag:
                arguments.append(f"--{key}" if value else option.secondary_opts[0])
                continue
            for item in value if option.multiple else [value]:
                arguments += [f"--{key}", settings.resolve_path(key, option, str(item), Path.cwd())]
    return arguments


def _install(unit: str, uid: int, folder: Path | None) -> None:
    file = _unit_file(folder)
    if folder:
        try:
            folder.mkdir(parents=True, exist_ok=True)
            file.write_text(unit, encoding="utf-8")
        except OSError as error:
            raise Problem(f"Cannot write {file}: {error.strerror}. Choose another folder.") from None
        click.echo(f"Wrote {file}.")
        return
    _as_root("tee", str(file), given=unit)
    _as_root("systemctl", "daemon-reload")
    _as_root("systemctl", "enable", NAME)
    _as_root("systemctl", "restart", NAME)
    click.echo(
        "voicemind is starting, and will start at every boot.\n"
        "`journalctl -fu voicemind` shows what it says, and `voicemind service remove` undoes this."
    )
    if not unattended.lingers(uid):
        _as_root("loginctl", "enable-linger", str(uid))
        click.echo(f"Your sound server now outlasts a logout. `sudo loginctl disable-linger {uid}` undoes that.")
    if step := unattended.bluetooth_step():
        click.echo("Bluetooth works only while you are logged in at the screen. To change that, run this and reboot:")
        click.echo(f"  {step}")


def _remove(folder: Path | None) -> None:
    file = _unit_file(folder)
    if not file.exists():
        click.echo(f"There is no {file} to remove.")
        return
    if folder:
        try:
            file.unlink()
        except OSError as error:
            raise Problem(f"Cannot remove {file}: {error.strerror}. Run this as its owner.") from None
    else:
        _as_root("systemctl", "disable", "--now", NAME)
        _as_root("rm", str(file))
        _as_root("systemctl", "daemon-reload")
    click.echo(f"Removed {file}. Games, records and models are kept.")


def _unit_file(folder: Path | None) -> Path:
    if not folder and not _SIGN_OF_SYSTEMD.is_dir():
        raise Problem("systemd is not running here. Have your init system run `voicemind --appliance` instead.")
    file = (folder or UNIT_FOLDER) / NAME
    try:
        theirs = file.exists() and not file.read_text(encoding="utf-8", errors="replace").startswith(MARK)
    except OSError as error:
        raise Problem(f"Cannot read {file}: {error.strerror}. Move it away, and try again.") from None
    if theirs:
        raise Problem(f"{file} was not written by voicemind, so it was left alone. Move it away, and try again.")
    return file


def _as_root(*words: str, given: str = "") -> None:
    if os.geteuid() != 0:
        if not shutil.which("sudo"):
            raise Problem(
                f"This needs root. As root, put what `voicemind service print` shows in {UNIT_FOLDER / NAME}."
            )
        words = ("sudo", *words)
    if subprocess.run(words, input=given.encode(), stdout=subprocess.DEVNULL).returncode != 0:
        raise Problem(f"`{shlex.join(words)}` failed, for the reason above. Mend that, and try again.")
