"""The hub's passing questions, such as "did you mean…?", and the answers to them.

An offer changes neither the phase nor the question, so a client that knows nothing of it never waits on one. Only a
voice answers it. It ends with its answer, with the next spoken command, with the round, or by itself.
"""

from dataclasses import replace

from voicemind.commands import Certainty, Command, Intent, Source, Verb
from voicemind.table.events import Guessed, Hint, News
from voicemind.table.live import Live, Offer
from voicemind.table.view import AMID_GREETINGS, Awaited, Phase

# Seconds. A yes that began sooner came before the question was heard: one more voice, or a cheer at being welcomed.
_TIME_TO_HEAR = {Awaited.EVERYONE: 0.8, Awaited.LESSON: 2.0, Awaited.FRESH_TABLE: 3.0, Awaited.REAL_GAME: 5.0}


def ask_if_meant(live: Live, intent: Intent) -> None:
    """Ask about a guess. Open play takes no question, so there a sure or addressed one is only told what to say."""
    if live.phase is Phase.PLAYING:
        if intent.addressed or intent.certainty is Certainty.SURE:
            live.emit(Guessed(intent))
    elif intent == Intent(Verb.YES, together=True):  # An unclear answer to "is that everyone?".
        live.offer(Awaited.EVERYONE, replace(intent, certainty=Certainty.LISTED))
        live.tell(News.EVERYONE)
    elif live.state.ask and intent.verb is not Verb.NO:
        # A yes belongs to the open question, so it can confirm nothing else.
        is_yes = intent.verb in (Verb.YES, Verb.SHURIKEN)
        live.emit(Guessed(Intent(Verb.YES)) if is_yes else Hint("answer_first"))
    else:
        meant = replace(
            intent, together=intent.verb is Verb.READY, names=(), addressed=False, certainty=Certainty.LISTED
        )
        live.offer(Awaited.MEANT, meant)
        live.emit(Guessed(meant))


def take_answer(live: Live, command: Command) -> Intent | None:
    """Return what the command means, given any offer, or None if it only turns the offer down."""
    offer, intent = live.round.offer, command.intent
    if offer is None or not command.spoken or not _follows(offer, command):
        return intent
    if intent.verb is Verb.REPEAT:
        live.offer(offer.awaited, offer.intent)
        return intent
    live.round.offer = None
    if offer.awaited is Awaited.SENTENCE or (offer.awaited in AMID_GREETINGS and intent.guessed):
        return intent
    if offer.awaited is Awaited.HOW_MANY and intent.verb is Verb.CARD:
        return replace(intent, verb=Verb.DECK)
    if intent.verb is Verb.YES or (offer.awaited is Awaited.EVERYONE and intent == Intent(offer.intent.verb)):
        # The answer is no surer than the yes was, so a guessed yes cannot confirm what is final.
        return replace(offer.intent, certainty=intent.certainty, addressed=intent.addressed)
    if intent.verb is Verb.NO and not live.state.ask:  # Any no still answers an open question.
        live.round.voices = None
        if offer.awaited is not Awaited.VOICES or command.source is Source.TYPED or intent.addressed:
            live.tell(News.NOTED)
        return None
    return intent


def lapse(live: Live) -> None:
    if live.round.offer and live.now >= live.round.offer.lapses:
        live.round.offer = None


def _follows(offer: Offer, command: Command) -> bool:
    """Return whether the command was said after the offer, and so may answer it."""
    if command.source is not Source.MICROPHONE or offer.awaited is Awaited.VOICES:
        return True
    return command.began >= offer.at + _TIME_TO_HEAR.get(offer.awaited, 0)
