"""Writes the text of the systemd unit that makes a machine a game speaker."""

import re
from collections.abc import Mapping, Sequence

from voicemind.errors import Problem

MARK = "# Written by `voicemind service install`"

# It is a system unit, as only those can wait for the network. It starts the user's own manager too, since that is
# where PipeWire and PulseAudio live, and with them every Bluetooth speaker.
_UNIT = """\
{mark}, format 1. Installing again replaces this file.
[Unit]
Description=voicemind, the game speaker
Wants=network-online.target user@{uid}.service
After=network-online.target sound.target user@{uid}.service
StartLimitIntervalSec=0

[Service]
User={uid}
SupplementaryGroups=audio
WorkingDirectory=-~
{environment}
ExecStart={command}
SyslogIdentifier=voicemind
Restart=on-failure
RestartSec=5
TimeoutStopSec=15
NoNewPrivileges=yes

[Install]
WantedBy=multi-user.target
"""


def unit_text(python: str, arguments: Sequence[str], uid: int, variables: Mapping[str, str]) -> str:
    if re.search(r"[\"'\\$]", python):
        raise Problem(f"systemd cannot run {python}. Install voicemind in a folder with no quote, \\ or $ in its name.")
    command = [python, "-P", "-m", "voicemind", "--appliance", *arguments]
    environment = {"XDG_RUNTIME_DIR": f"/run/user/{uid}", "PYTHONUNBUFFERED": "1", **variables}
    return _UNIT.format(
        mark=MARK,
        uid=uid,
        environment="\n".join(f"Environment={_quoted(f'{name}={value}')}" for name, value in environment.items()),
        command=" ".join(_quoted(word).replace("$", "$$") for word in command),
    )


def _quoted(text: str) -> str:
    """Quote the text so that systemd reads it as one word, whatever spaces, quotes or % it holds."""
    if not text.isprintable():
        raise Problem(f"{text!r} holds a control character, which a unit file cannot. Take it out.")
    if re.fullmatch(r"[\w@+=:,./-]+", text):
        return text
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"').replace("%", "%%") + '"'
