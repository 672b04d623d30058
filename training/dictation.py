"""Chooses the sentences that the synthetic voices say, and spells speech as the decoder is to write it."""

import re
from functools import cache

from training.corpus import Split
from training.prompts import Saying, phrasebook
from training.steps import Random, pick
from training.texts import FRAMES, Texts
from voicemind.rules.progress import CARDS


def sentences(split: Split, random: Random, count: int) -> list[tuple[Saying, str]]:
    texts = Texts(split)
    drawn = (texts.draw(random).words for _ in range(count))
    return [(Saying.SENTENCE, re.sub("{name}", lambda _: pick(random, FRAMES["names"]), words)) for words in drawn]


def written(text: str) -> str:
    """Return the text with its cards in digits. Each is then one token, so that no short one is favoured."""
    pattern, cards = _cards_in_words()
    return pattern.sub(lambda found: cards[found[0]], f" {text.replace(',', '')}").rstrip()


@cache
def _cards_in_words() -> tuple[re.Pattern[str], dict[str, str]]:
    cards = {phrasebook().spellings(card)[0]: str(card) for card in CARDS if 10 <= card < 100}
    return re.compile(rf"\b(?:{'|'.join(sorted(cards, key=len, reverse=True))})\b"), cards
