"""Builds a party to measure on: real people's calls and commands, in measured rooms, with a crowd 15 dB below.

DATA is the folder that the model was trained from. Only its test speakers, rooms and noise are used, which neither the
training nor the thresholds heard. The recordings and their manifest are written to CORPUS, for `benchmarks.hearing`.

Each is heard at a moment of a random deal, and 15% of calls come too soon. Most calls are cut from running speech by an
aligner, and 80 are a ten and a digit joined. The chatter leaves out sentences that only dictate letters or digits.
"""

import csv
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import click
import numpy as np
import soundfile

from benchmarks.hearing.accuracy import label
from training import corpus, steps
from training.acoustics import Acoustics, below, excerpt, level, ring
from training.corpus import Split
from training.pieces import Sources, Span, Speech, joined
from training.prompts import Saying, phrasebook
from training.steps import Random, pick
from training.voices import Piece
from voicemind.audio.sound import HEARING_RATE, Samples
from voicemind.commands import Verb
from voicemind.rules.progress import CARDS

_BELOW = 15  # dB.
_TOO_SOON = 0.15  # The share of calls that are not the lowest card held.
_SPLICED, _STRAYS, _SENTENCES, _PAIRS = 80, 200, 240, 40
_APART = 0.35  # Seconds between the beginnings of two calls that overlap.
_PHASES = {Verb.YES: "asking", Verb.NO: "asking", Verb.START: "lobby", Verb.READY: "focus"}


@dataclass(frozen=True)
class Turn:
    set: str
    piece: Piece
    expect: str
    moment: dict[str, object]


def turns(random: Random, speech: Speech) -> Iterator[Turn]:
    """Yield all that is said. A word that another follows at once is left out, since it cannot be cut cleanly."""
    ended = {
        saying: [span.piece() for spans in speech.spans[saying].values() for span in spans if span.pauses[1]]
        for saying in Saying
    }
    spliced = [speech.spliced_call(random) for _ in range(40 * _SPLICED)]
    spliced = list({(one.speaker, one.text): one for one in spliced if " " in one.text}.values())[:_SPLICED]
    for name, pieces in (("cards", ended[Saying.CALL]), ("joined cards", spliced), ("commands", ended[Saying.COMMAND])):
        for piece in pieces:
            [intent] = phrasebook().parse(piece.text)
            moment = _moment(random, intent.number) if intent.number else {"phase": _PHASES.get(intent.verb, "playing")}
            yield Turn(
                name, piece, label(intent.verb, intent.number), moment | {"real_cards": intent.verb is Verb.MISTAKE}
            )
    words = list({piece.text: piece for piece in ended[Saying.TALK]}.values())
    for index in random.permutation(len(words))[:_STRAYS]:
        yield Turn("strays", words[index], "-", _moment(random))
    sentences = [Span(one, 0, len(one.words) - 1) for one in speech.recordings if len(one.words) > 2]
    sentences = [span for span in sentences if span.length < 8 * HEARING_RATE and not _is_dictation(span.text)]
    for index in random.permutation(len(sentences))[:_SENTENCES]:
        yield Turn("chatter", sentences[index].piece(), "-", _moment(random))
    for _ in range(_PAIRS):
        first = pick(random, spliced)
        second = pick(random, [one for one in spliced if one.speaker != first.speaker and one.text != first.text])
        cards = sorted(phrasebook().parse(one.text)[0].number or 0 for one in (first, second))
        both = joined(first, second, round(_APART * HEARING_RATE) - len(first.samples))
        yield Turn("two voices", both, " ".join(f"card:{card}" for card in cards), _moment(random, cards[0]))


def _is_dictation(text: str) -> bool:
    """Return whether it only dictates letters or numbers, between which the pauses make each a call of its own."""
    return all(len(word) == 1 or word in ("oh", "zero", "and") or phrasebook().parse(word) for word in text.split()[1:])


def _moment(random: Random, card: int | None = None) -> dict[str, object]:
    """Return a moment of a random deal at which the card is due, or now and then one at which it comes too soon."""
    too_soon = random.random() < _TOO_SOON
    while True:
        deal = sorted(random.choice(CARDS, random.integers(2, 5) * random.integers(1, 9), replace=False).tolist())
        if card is None or card in deal:
            due = deal.index(card or pick(random, deal))
            laid = int(random.integers(due + 1)) if too_soon else due
            return {"phase": "playing", "top": [0, *deal][laid], "cards_left": len(deal) - laid}


def _recorded(random: Random, speech: Samples, condition: str, acoustics: Acoustics, lead: int) -> Samples:
    sound = np.pad(speech, (lead, 3 * HEARING_RATE // 2))
    if condition == "clean":
        return 0.05 * (sound / level(sound) + below(random.standard_normal(len(sound), np.float32), 45))
    sound = ring(sound, pick(random, acoustics.measured_rooms))
    if condition == "television":
        noise = acoustics.television(random, len(sound))
    else:
        noise = below(acoustics.crowd(random, len(sound)), 0)
        noise += below(excerpt(random, pick(random, acoustics.recorded_noises), len(sound)), 0)
    return 0.05 * (sound / level(sound) + below(noise, _BELOW))


@click.command(help=__doc__)
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.argument("folder", metavar="CORPUS", type=click.Path(file_okay=False, path_type=Path))
@click.option("--tuning", is_flag=True, help="Use the tuning speakers, rooms and noise, to try a change on.")
def main(data: Path, folder: Path, tuning: bool) -> None:
    if (folder / "manifest.tsv").exists() and not (folder / "0000.flac").exists():
        raise click.UsageError(f"{folder} holds another corpus, whose manifest this would replace. Name a new folder.")
    split = Split.TUNING if tuning else Split.TEST
    speech = Speech(Sources(data, split, tuple(corpus.aligned(data, folder, split))))
    random, rows = steps.chance(0, "party"), []
    for turn in turns(random, speech):
        is_command = turn.expect != "-" and " " not in turn.expect
        for condition in ("clean", "room", "room", "television") if is_command else ("clean", "room"):
            lead = int(random.uniform(*((2, 6) if condition == "television" else (0.5, 1.5))) * HEARING_RATE)
            sound = _recorded(random, turn.piece.samples, condition, speech.acoustics, lead)
            soundfile.write(folder / (file := f"{len(rows):04}.flac"), sound.clip(-1, 1), HEARING_RATE)
            row = {"file": file, "set": turn.set, "condition": condition, "expect": turn.expect, **turn.moment}
            seconds = round(len(sound) / HEARING_RATE, 2)
            rows.append(row | {"seconds": seconds, "speaker": turn.piece.speaker, "text": turn.piece.text})
    with (folder / "manifest.tsv").open("w", encoding="utf-8", newline="") as manifest:
        writer = csv.DictWriter(manifest, dict.fromkeys(key for row in rows for key in row), delimiter="\t")
        writer.writeheader()
        writer.writerows(rows)
    print(f"{len(rows)} recordings of {len({row['speaker'] for row in rows})} people are in {folder}.")


if __name__ == "__main__":
    main()
