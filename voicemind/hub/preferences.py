"""Keeps what the table last chose for the hub's voice, in a small file beside the games."""

import logging
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Literal

import msgspec

from voicemind.speaking.speaker import SPEEDS, VOLUMES

FILE_NAME = "voice.json"


class Preferences(msgspec.Struct, frozen=True):
    version: Literal[1] = 1
    brief: bool = False
    volume: Annotated[int, msgspec.Meta(ge=VOLUMES[0], le=VOLUMES[1])] = 0
    speed: Annotated[float, msgspec.Meta(ge=SPEEDS[0], le=SPEEDS[1])] = 1.0
    given_speed: float = 1.0  # The `--speed` from which the table went on. A new one is the later choice.


def load(data: Path, given_speed: float) -> Preferences:
    stored = Preferences()
    with suppress(OSError, UnicodeError, msgspec.DecodeError):
        stored = msgspec.json.decode((data / FILE_NAME).read_bytes(), type=Preferences)
    speed = stored.speed if stored.given_speed == given_speed else given_speed
    return msgspec.structs.replace(stored, speed=speed, given_speed=given_speed)


def save(data: Path, preferences: Preferences) -> None:
    try:
        (draft := data / f"{FILE_NAME}.new").write_bytes(msgspec.json.encode(preferences))
        draft.replace(data / FILE_NAME)
    except OSError as error:
        logging.getLogger(__name__).warning("The voice's settings cannot be kept in %s: %s.", data, error.strerror)
