"""What the hub says to keep a conversation going: its questions, why not, a count of answers, and a nudge."""

from collections.abc import Iterator

from voicemind.commands import Intent, Verb
from voicemind.language.wording import Wording
from voicemind.lines import Beat, Cue, Hush, Line, cut_in
from voicemind.narration.answers import Answers
from voicemind.table.events import Counted, CountedAlready, Event, Guessed, Hint, Nudged
from voicemind.table.questions import Question, Subject
from voicemind.table.view import Phase, View


def beats(event: Event, view: View, words: Wording, answers: Answers) -> Iterator[Beat]:
    match event:
        case Question():
            yield from _ask(event, view, words, answers)
        case Hint("too_few"):
            yield Hush()
            yield from (Line(words.line("refused.too_few")), *answers.how_to_join())
            yield Line(words.line("lobby.alone" if any(one.connected for one in view.players) else "lobby.no_phones"))
        case Hint(reason):
            yield Line(words.line(f"refused.{reason}"))
        case Guessed(intent) if view.phase is Phase.PLAYING:
            yield Line(words.line("dialogue.say_this", phrase=answers.phrase_of(intent, view)))
        case Guessed(Intent(Verb.SET) as intent):
            yield from _ask(Question(Subject.SET, intent), view, words, answers)
        case Guessed(intent):
            phrase = words.suggestion("yes") if intent.verb is Verb.YES else answers.phrase_of(intent, view)
            yield from (Hush(), Line(words.line("dialogue.did_you_mean", phrase=phrase)))
        case Counted(heads, wanted):
            yield Line(words.line("dialogue.counted", count=heads, wanted=wanted))
            if heads == 1:
                key = "refused.agree_together" if view.question else "refused.ready_together"
                yield Line(words.line(key), aside=True)
        case CountedAlready(verb, may_insist):
            yield Line(words.line(f"counted.{verb}"))
            if may_insist:
                yield Line(words.line("counted.another", phrase=words.suggestion(f"{verb}_another")), aside=True)
        case Nudged(name):
            yield _nudge(name, view, words)


def _ask(question: Question, view: View, words: Wording, answers: Answers) -> list[Beat]:
    """Return the words of a question. Some have none here, as the news that comes with them is what asks."""
    if question.subject is view.question:
        return cut_in(Cue.VOTE, Line(answers.question(view)))
    if question.subject is Subject.SET:
        return [Hush(), Line(words.line("question.set", figure=answers.figure(question.yes)))]
    return [Line(words.line("question.bot"))] if question.subject is view.offer is Subject.BOT else []


def _nudge(name: str | None, view: View, words: Wording) -> Line:
    if name is None:
        return Line(words.line("nudge.start"), aside=True, invites=Intent(Verb.START))
    if any(player.eyes_free for player in view.players if player.name == name):
        key = "news.waiting_for_vote" if view.question else "news.waiting_for_tap"
        return Line(words.line(key, names=name), aside=True)
    if view.question:
        return Line(words.line("nudge.vote", name=name), aside=True)
    return Line(words.line("nudge.ready", name=name), aside=True, invites=Intent(Verb.READY, names=(name,)))
