"""Lists the operating system's voices, and finds those that suit a language or a name."""

import re
import sys
from collections.abc import Sequence
from dataclasses import dataclass

from voicemind.language import Language
from voicemind.speaking.voices.process import EngineProcess

# macOS lists its joke voices (Bells, Zarvox) and its most robotic ones under these, ahead of the good ones.
_LAST_RESORT = ("com.apple.speech.synthesis.voice.", "com.apple.eloquence.")

CURE = {
    "darwin": "Add a voice in System Settings, under Accessibility, Spoken Content.",
    "win32": "Add a voice in Settings, under Time & language, Speech.",
}.get(sys.platform, "Install espeak-ng (`sudo apt install espeak-ng`).")


@dataclass(frozen=True, slots=True)
class SystemVoice:
    id: str
    name: str
    languages: Sequence[str]
    default: bool = False

    @property
    def tags(self) -> list[str]:
        """Return its languages in the form "en-us", however the platform writes them."""
        return [tag.lower().replace("_", "-") for tag in self.languages]


def installed(process: EngineProcess) -> list[SystemVoice]:
    return [SystemVoice(**voice) for voice in process.ask("voices", 10)]


def suited(voices: Sequence[SystemVoice], language: Language) -> list[SystemVoice]:
    """Return the voices that speak the language, best first."""
    accent = language.data.get("voice", {}).get("accent")

    def rank(voice: SystemVoice) -> tuple[bool, ...]:
        # On macOS and Windows the default is the user's own choice. eSpeak's is the same for everyone.
        chosen = voice.default and sys.platform in ("darwin", "win32")
        return not chosen, voice.id.startswith(_LAST_RESORT), accent not in voice.tags

    return sorted((voice for voice in voices if language.code in (tag.split("-")[0] for tag in voice.tags)), key=rank)


def named(voices: Sequence[SystemVoice], name: str) -> SystemVoice | None:
    """Return the voice with that whole name, id or language tag, or else the first with those words in its name."""
    wanted = name.casefold()
    whole = (voice for voice in voices if wanted in (voice.name.casefold(), voice.id.casefold(), *voice.tags))
    partly = (voice for voice in voices if re.search(rf"(?<!\w){re.escape(wanted)}", voice.name.casefold()))
    return next(whole, None) or next(partly, None)


def short_name(voice: SystemVoice, voices: Sequence[SystemVoice]) -> str:
    """Return a name that is easy to type and picks it from `voices`, such as "Samantha", "Zira" or "en-gb"."""
    words = [] if sys.platform == "linux" else re.findall(r"\w+", voice.name)
    choices = (*(word for word in words if word != "Microsoft"), *voice.tags, voice.name)
    return next((choice for choice in choices if named(voices, choice) == voice), voice.id)
