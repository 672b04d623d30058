"""All that the hub is told when it starts."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class HubOptions:
    host: str
    port: int
    address: str | None
    code: str | None
    data: Path
    models: Path
    language: str
    recognizer: str
    model: str | None
    microphone: str | None
    loudspeaker: str | None
    satellite: str | None
    voice: str | None
    speed: float
    mute: bool
    close_call: int
    deck: int | None
    house_rule: tuple[str, ...]
    appliance: bool
    phrases: Mapping[str, Sequence[str]]  # The user's own, from the settings file.
