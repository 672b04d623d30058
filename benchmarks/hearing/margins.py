"""Checks that no phrase spoken by the tests is marginal: python -m benchmarks.hearing.margins

In a test with real sound, a phrase meets the voice detector's frames at any alignment. Here each is also made
quieter, louder, slower, faster and noisier than any test makes it, and must be heard every time. Half of the tries go
through the resampler that a microphone's sound does, which dulls the highest frequencies.
"""

from collections.abc import Iterator

import click
import numpy as np
import soxr

from tests.support import korean
from tests.support.speech import CLEAR, MODELS, clearly
from voicemind import language
from voicemind.audio.resampling import resampler
from voicemind.audio.sound import HEARING_RATE, Samples
from voicemind.hearing.choice import Choice
from voicemind.hearing.comprehension import Comprehension
from voicemind.hearing.context import ANY_MOMENT, Context
from voicemind.hearing.detector import FRAME
from voicemind.hearing.listener import listen_to
from voicemind.language.phrases import Phrasebook
from voicemind.language.understanding.model import load_reader
from voicemind.table.questions import Subject
from voicemind.table.view import Phase

# A phrase is heard at the first of these at which the hub would act on it.
_MOMENTS = (ANY_MOMENT, Context(Phase.ASKING, Subject.SHURIKEN), Context(Phase.LOBBY, offer=Subject.HOW_MANY))


def variations(speech: Samples, count: int) -> Iterator[Samples]:
    random = np.random.default_rng(0)
    for index in range(count):
        stretched = soxr.resample(speech, HEARING_RATE, HEARING_RATE * random.uniform(0.99, 1.01))
        sound = np.pad(stretched * random.uniform(0.3, 1.5), (HEARING_RATE + index * FRAME // count, HEARING_RATE))
        if index % 4 >= 2:
            sound = resampler(48_000, HEARING_RATE)(soxr.resample(sound, HEARING_RATE, 48_000))
        yield sound + index % 2 * 0.0003 * random.standard_normal(len(sound), np.float32)


@click.command(help=__doc__)
@click.option("--tries", default=24, show_default=True, help="Variations of each phrase.")
@click.option("--only", type=click.Choice(["en", "ko"]), help="Check only this language.")
def main(tries: int, only: str | None) -> None:
    suites = (
        ("whisper", None, Phrasebook(language.load("en")), CLEAR, clearly),
        ("vosk", str(korean.MODEL), Phrasebook(language.load("ko"), korean.OWN_PHRASES), korean.CLEAR, korean.clearly),
    )
    marginal = False
    print(f"| Phrase | Heard, of {tries} |\n|---|---|")
    for name, model, phrasebook, phrases, say in suites:
        if only not in (None, phrasebook.language.code):
            continue
        recognizer = Choice(phrasebook, MODELS, name, model).open()
        reader = load_reader(phrasebook.language, MODELS)
        words = Comprehension(phrasebook, lambda _may_wait, reader=reader: reader)
        for phrase in phrases:
            meant, moment = next(
                (meant, one)
                for one in _MOMENTS
                if (meant := words.typed(phrase, one).intents) and not meant[0].unconfirmed
            )
            heard = [
                [
                    (one.intents, one.doubtful or any(intent.unconfirmed for intent in one.intents))
                    for one in listen_to([sound], recognizer, None, moment, words.spoken)
                ]
                for sound in variations(say(phrase), tries)
            ]
            right = heard.count([(meant, False)])
            marginal |= right < tries
            print(f"| {phrase} | {right} |", flush=True)
    raise SystemExit(marginal)


if __name__ == "__main__":
    main()
