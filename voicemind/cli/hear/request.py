"""Reads one line of `voicemind hear --json -`: what to hear, and at which moment of a game."""

from codecs import BOM_UTF8
from typing import Annotated

import msgspec

from voicemind.errors import Problem
from voicemind.hearing.context import Context
from voicemind.table.questions import HOLDING, Subject
from voicemind.table.view import Phase

_UpTo100 = Annotated[int, msgspec.Meta(ge=0, le=100)]
_Name = Annotated[str, msgspec.Meta(max_length=100)]

_EXAMPLE = '{"text": "forty-two", "phase": "playing"}'
_TAKES = {
    "file": "the path of a recording, in quotes",
    "text": "a sentence, in quotes",
    "phase": f"one of {', '.join(Phase)}",
    "question": f"one of {', '.join(HOLDING)}",
    "top": "a whole number from 0 to 100, with no quotes",
    "cards_left": "a whole number from 0 to 100, with no quotes",
    "real_cards": "true or false, with no quotes",
    "names": 'a list such as ["Ana", "Bo"], of at most 100 names of 100 characters',
}


class HearRequest(msgspec.Struct, frozen=True):
    file: Annotated[str, msgspec.Meta(pattern=r"^[^\x00]+$")] | None = None
    text: str | None = None
    phase: Phase | None = None
    question: Subject | None = None
    top: _UpTo100 | None = None
    cards_left: _UpTo100 | None = None
    real_cards: bool | None = None
    names: Annotated[tuple[_Name, ...], msgspec.Meta(max_length=100)] | None = None

    def context(self) -> Context:
        """Return the moment of the game, without the keys that do not fit its phase."""
        playing = self.phase is Phase.PLAYING
        return Context(
            phase=self.phase,
            question=(self.question or Subject.SHURIKEN) if self.phase is Phase.ASKING else None,
            top=self.top if playing else None,
            cards_left=self.cards_left if playing else None,
            real_cards=bool(self.real_cards),
            names=self.names or (),
        )


def decode(line: bytes) -> dict[str, object] | None:
    """Return the line's JSON object, whose keys have yet to be checked, or None if the line is blank."""
    if not (line := line.removeprefix(BOM_UTF8).strip()):
        return None
    try:
        return msgspec.json.decode(line, type=dict[str, object])
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise Problem(f"The line is not a JSON object ({error}). Send one a line, in UTF-8: {_EXAMPLE}.") from error


def checked(fields: dict[str, object]) -> HearRequest:
    """Return the request that the fields make, or raise a `Problem` that names the first bad one."""
    try:
        request = msgspec.convert(fields, HearRequest)
    except msgspec.ValidationError as error:
        key = next(key for key in _TAKES if f"`$.{key}" in str(error).rpartition(" - at ")[2])
        raise Problem(f'"{key}" is wrong. Give {_TAKES[key]}.') from error
    if request.question not in (None, *HOLDING):
        raise Problem(f'"question" is wrong. Give {_TAKES["question"]}.')
    if request.file is None and request.text is None:
        raise Problem(f'The line has neither "file" nor "text". Give one of them: {_EXAMPLE}.')
    if request.file is not None and request.text is not None:
        raise Problem('The line has both "file" and "text". Give each a line of its own.')
    return request
