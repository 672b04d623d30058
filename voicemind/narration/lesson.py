"""The lesson's lines: what the table has just done, and what it should try next."""

from collections.abc import Iterator

from voicemind.commands import Verb
from voicemind.language.wording import Wording
from voicemind.lines import Beat, Hush, Line
from voicemind.table.events import Event, Taught, Tried
from voicemind.table.view import View


def beats(event: Event, view: View, words: Wording) -> Iterator[Beat]:
    match event:
        case Tried(step, went, cards, then):
            yield Line(words.line(f"lesson.saw.{step}.{went}", cards=words.listing(cards)))
            if then == "moved_on":
                yield Line(words.line(f"lesson.moved_on.{step}"))
            if then != "again":
                yield Line(words.line("lesson.try_again"))
        case Taught(step, name, again=True):
            yield Line(words.line(f"lesson.again.{step}", name=name))
        case Taught(step, name):
            yield from [Hush()] if step in ("card", "skipped") else []
            yield from map(Line, words.lines(f"lesson.{step}", name=name))
            if step == "done":
                yield Line(words.line("lesson.offer" if Verb.START in view.can_say else "lesson.offer_alone"))
