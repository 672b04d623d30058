"""Scripts the demo's players. They look at every hand, so that the story is the same whatever is dealt."""

from collections import Counter
from random import Random

import numpy as np

from voicemind.audio.resampling import resample
from voicemind.audio.sound import HEARING_RATE, SPEAKING_RATE, Samples
from voicemind.cli.demo.show import Show
from voicemind.commands import Command, Heard, Intent, Source, Verb
from voicemind.hearing.listener import listen_to
from voicemind.hearing.recognizer import Recognizer
from voicemind.language import Language
from voicemind.language.wording import Wording
from voicemind.narration.narrator import Narrator
from voicemind.rules import Game, How, Stage
from voicemind.speaking.voices.choice import Voice
from voicemind.table.core import Options
from voicemind.table.messages import Join, Message
from voicemind.table.state import State
from voicemind.table.table import Table
from voicemind.web.address import Invite

PLAYERS = ("Ana", "Ben", "Cy")
PITCHES = (1.3, 0.9, 1.15)  # They share one voice, and must not sound like the hub.
LEVELS = 2
SPEEDS = (0.9, 0.75)  # A player who is not understood tries once more, slowly, and then taps.
SECONDS_A_NUMBER = 0.06  # A real table waits many times as long.
_SEED = 4


class Demo:
    def __init__(self, language: Language, voice: Voice, recognizer: Recognizer, show: Show) -> None:
        self.spoken = self.understood = 0
        self._show = show
        self._voice = voice
        self._recognizer = recognizer
        self._words = Wording(language)
        self._words.can_hear = recognizer.can_hear
        self._narrator = Narrator(self._words, Invite("127.0.0.1", 8484, "demo"))
        self._now = 0.0
        self._table = Table(State("demo"), Options(close_call=0), Random(_SEED), self._now)
        self._shown_level = 0
        self._misses: Counter[Intent] = Counter()

    def play(self) -> None:
        for name in PLAYERS:
            self._send(Join(name))
        while self._table.state.game is None:
            self._say(1, Intent(Verb.START), self._words.suggestion("start"))
        while (game := self._table.state.game) and not game.over and game.progress.level <= LEVELS:
            self._show_hands(game)
            self._act(game)

    def _act(self, game: Game) -> None:
        suggest = self._words.suggestion
        lowest = sorted((hand[0], seat) for seat, hand in game.hands.items() if hand)
        done = {one.how for one in game.played}
        if game.stage is Stage.VOTING:
            self._say(3, Intent(Verb.YES, together=True), suggest("yes_together"))
        elif How.MISTAKE in done and game.progress.shurikens:
            self._say(2, Intent(Verb.SHURIKEN), suggest("shuriken"))
        elif game.stage is Stage.FOCUS:
            self._say(1, Intent(Verb.READY, together=True), suggest("ready_together"))
        else:
            hasty = game.progress.level == LEVELS and How.MISTAKE not in done and len(lowest) > 1
            card, seat = lowest[1] if hasty else lowest[0]
            gap = card - max(game.level.pile, default=0)
            self._now += gap
            self._show.silence(gap * SECONDS_A_NUMBER)
            self._say(seat, Intent(Verb.CARD, card), self._words.language.spell(card))

    def _say(self, seat: int, intent: Intent, text: str) -> None:
        name = PLAYERS[seat - 1]
        if self._misses[intent] < len(SPEEDS):
            speech = self._speech(text, SPEEDS[self._misses[intent]], PITCHES[seat - 1])
            self._show.player(name, text, speech)
            heard = self._hear(speech)
            self.spoken += 1
            self.understood += heard.intents == (intent,)
            self._misses[intent] += heard.intents != (intent,)
            self._send(heard)
            return
        self._show.aside("is not understood, and taps instead", name)
        for phone in range(1, len(PLAYERS) + 1) if intent.together else [seat]:
            self._send(Command(intent, Source.TAP, self._now, phone))

    def _speech(self, text: str, speed: float, pitch: float) -> Samples:
        """Raise the pitch as a tape would, from speech that is slower by as much."""
        slow = self._voice.recite(text, speed / pitch)
        return resample(slow, round(SPEAKING_RATE * pitch), SPEAKING_RATE)

    def _hear(self, sound: Samples) -> Heard:
        speech = resample(sound, SPEAKING_RATE, HEARING_RATE)
        heard = list(listen_to([np.pad(speech, HEARING_RATE)], self._recognizer))
        began, self._now = self._now, self._now + len(speech) / HEARING_RATE
        intents = tuple(intent for one in heard for intent in one.intents)
        return Heard(began, self._now, intents, any(one.doubtful for one in heard))

    def _send(self, message: Message) -> None:
        _, events = self._table.step(message, self._now)
        self._show.hub(self._narrator.narrate(events, self._table.views()[None]))

    def _show_hands(self, game: Game) -> None:
        if self._shown_level != game.progress.level:
            self._shown_level = game.progress.level
            hands = (f"{PLAYERS[seat - 1]} {self._words.listing(hand)}" for seat, hand in game.hands.items())
            self._show.aside(f"Secretly, on the phones: {'; '.join(hands)}.")
