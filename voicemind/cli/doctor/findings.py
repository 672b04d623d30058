"""Judges each of `voicemind doctor`'s measurements, and names the cure for each failure."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from voicemind.audio.local import SILENT
from voicemind.audio.sound import HEARING_RATE, Samples
from voicemind.cli import service
from voicemind.cli.service import unattended
from voicemind.commands import Heard
from voicemind.errors import Problem
from voicemind.hearing.choice import Choice
from voicemind.language.understanding.model import load_reader
from voicemind.web.address import Invite
from voicemind.web.http_server import bind

_FAINT = -50.0  # Decibels below full scale.
_CLEAR = 12.0  # Decibels above the room.
_SLOW = 0.6  # Seconds.


class Mark(StrEnum):
    GOOD = "ok"
    NOTE = "note"
    BAD = "FAIL"


@dataclass(frozen=True)
class Finding:
    mark: Mark
    subject: str
    text: str


def network(host: str, port: int, address: str | None) -> Finding:
    try:
        bind(host, port).close()
        invite = Invite(host, port, "", address)
    except Problem as problem:
        return Finding(Mark.BAD, "Network", str(problem))
    if not invite.reachable:
        cure = "Connect to Wi-Fi or a phone's hotspot, and leave out --host. Real cards (--deck) need no network."
        return Finding(Mark.BAD, "Network", f"{invite.address} works on this machine only. {cure}")
    others = f" If phones cannot reach it, use --address {' or '.join(invite.others)}." if invite.others else ""
    return Finding(Mark.GOOD, "Network", f"Phones on this network will join at {invite.address}.{others}")


def appliance() -> Iterator[Finding]:
    """Yield whatever would silence an installed service when nobody is logged in."""
    try:
        unit = (service.UNIT_FOLDER / service.NAME).read_text(encoding="utf-8", errors="replace")
    except OSError:
        return
    if (user := re.search(r"^User=(\d+)$", unit, re.MULTILINE)) and not unattended.lingers(int(user[1])):
        cure = f"Run `sudo loginctl enable-linger {user[1]}`."
        yield Finding(Mark.NOTE, "Service", f"Its sound server stops when you log out. {cure}")
    if unattended.bluetooth_step():
        cure = "If its speaker needs that, `voicemind service install`, with your options, shows the step."
        yield Finding(Mark.NOTE, "Service", f"It has Bluetooth only while you are logged in at the screen. {cure}")


def encoder(choice: Choice) -> Iterator[Finding]:
    """Yield a note if the language has a sentence encoder that cannot be fetched or run."""
    try:
        load_reader(choice.phrasebook.language, choice.models)
    except Problem as problem:
        yield Finding(Mark.NOTE, "Encoder", str(problem))


def loudspeaker(delay: float | None, heard_by_user: bool | None) -> Finding:
    """Judge the loudspeaker by the delay of its echo or, if there was no echo, by whether the user heard it."""
    cure = "Turn the volume up, or choose another with --loudspeaker: `voicemind devices` lists them."
    if delay is not None and delay > _SLOW:
        text = f"Its sound takes {delay:.1f} s to come back, so ticks will be late. A cable is quicker than a radio."
        return Finding(Mark.NOTE, "Loudspeaker", text)
    if delay is not None:
        return Finding(Mark.GOOD, "Loudspeaker", f"The microphone heard it, {max(delay, 0) * 1000:.0f} ms later.")
    if heard_by_user is None:
        text = f"The microphone did not hear it, which is usual for a speakerphone. If you heard nothing either: {cure}"
        return Finding(Mark.NOTE, "Loudspeaker", text)
    if heard_by_user:
        return Finding(Mark.GOOD, "Loudspeaker", "You heard it.")
    return Finding(Mark.BAD, "Loudspeaker", f"Nobody heard it. {cure}")


def echo(heard: Samples, utterances: Sequence[Heard]) -> Finding:
    """Judge the echo cancelling by a recording in which only the hub spoke."""
    cure = "Turn the loudspeaker down, or move it away from the microphone."
    if any(utterance.intents or utterance.doubtful for utterance in utterances):
        text = f"The hub took a command while it spoke. If nobody else was talking: {cure}"
        return Finding(Mark.BAD, "Echo", text)
    if _clips(heard):
        return Finding(Mark.BAD, "Echo", f"The hub's voice overloads the microphone. {cure}")
    if utterances:
        return Finding(Mark.NOTE, "Echo", f"There was speech, but no command. If nobody else was talking: {cure}")
    return Finding(Mark.GOOD, "Echo", "The hub does not hear its own voice.")


def microphone(answers: Sequence[Samples]) -> Finding:
    """Judge the microphone's level by the recordings in which the user was asked to speak."""
    heard = np.concatenate(answers)
    tenth = HEARING_RATE // 10
    if len(heard) < tenth or not heard.any():
        return Finding(Mark.BAD, "Microphone", SILENT)
    levels = 10 * np.log10(heard[: len(heard) // tenth * tenth].reshape(-1, tenth).var(axis=1) + 1e-10)
    room, voice = np.percentile(levels, 15), np.sort(levels)[-6:].mean()
    figures = f"Speech is at {voice:.0f} dB, and the room at {room:.0f} dB."
    if _clips(heard):
        return Finding(Mark.BAD, "Microphone", "It is overloaded. Lower its level in the sound settings.")
    if voice < _FAINT:
        cure = "That is too faint. Raise its level in the sound settings, come closer, or try another --microphone."
        return Finding(Mark.BAD, "Microphone", f"{figures} {cure}")
    if voice - room < _CLEAR:
        cure = "Speech hardly stands out. Put the microphone mid-table, away from fans and music, and speak up."
        return Finding(Mark.BAD, "Microphone", f"{figures} {cure}")
    return Finding(Mark.GOOD, "Microphone", figures)


def phrases(recognizer: str, missed: Sequence[str]) -> Finding:
    if not missed:
        return Finding(Mark.GOOD, "Phrases", f"All three were understood, by {recognizer}.")
    quoted, other = ", ".join(f'"{phrase}"' for phrase in missed), "vosk" if recognizer == "whisper" else "whisper"
    cure = f"Speak at your usual pace from within a metre or so, or try --recognizer {other}."
    return Finding(Mark.BAD, "Phrases", f"Not understood by {recognizer}: {quoted}. {cure}")


def _clips(samples: Samples) -> bool:
    return int(np.count_nonzero(np.abs(samples) > 0.98)) > HEARING_RATE // 200
