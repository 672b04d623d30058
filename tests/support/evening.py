"""An evening in which anyone does anything at any time."""

import json
from dataclasses import replace

from tests.support.table import NAMES
from voicemind.commands import Certainty, Command, Intent, Risk, Source, Verb
from voicemind.language.meanings import MEANINGS
from voicemind.trained import EAR

_READ = json.loads((EAR / "reader.json").read_bytes())["meanings"]
GUESSABLE = [MEANINGS[name] for name in _READ if name != "had"]  # The referee asks about that in its own way.


def act(party, chance):
    """One thing that someone does, and the reason if it is refused."""
    name = chance.choice(list(party.welcomes))
    hand = party.table.views().get(party.phone(name), party.view()).hand
    verb = chance.choice(list(Verb))
    number = chance.choice([None, chance.randint(0, 7), chance.randint(1, 100), *hand[:1]])
    topics = [None] * verb.row.optional + list(verb.row.topics)
    intent = {"topic": chance.choice(topics or [None]), "on": chance.random() < 0.7}
    intent |= {"another": chance.random() < 0.3} if verb.row.reported else {}
    intent |= {"names": (chance.choice(NAMES),)} if verb.row.named else {}
    spoken = Verb.STATUS if not verb.row.spoken else verb
    hands = party.game.hands.values() if party.game else []
    lowest = min((cards[0] for cards in hands if cards), default=chance.randint(1, 100))
    guess = replace(chance.choice(GUESSABLE), certainty=chance.choice([Certainty.SURE, Certainty.LIKELY]))
    if guess.verb.row.risk is Risk.NONE:
        guess = replace(guess, certainty=Certainty.SURE)
    actions = {
        lambda: party.tap(chance.choice([name, name, None]), verb, number, **intent): 12,
        lambda: party.type(spoken, number, together=True, **intent): 12,
        lambda: party.hear(party.now - chance.random(), Intent(spoken, number, **intent)): 4,
        lambda: party.hear(party.begin_speaking(), doubtful=chance.random() < 0.5): 2,
        lambda: party.type(Verb.READY, together=True): 14,
        lambda: party.tap(name, Verb.READY): 6,
        lambda: party.type(Verb.CARD, lowest): 25,
        lambda: party.play(name, (*hand, 0)[0]): 6,
        lambda: party.type(chance.choice([Verb.YES, Verb.NO, Verb.START, Verb.WAKE]), together=True): 8,
        lambda: party.type(chance.choice([Verb.READY, Verb.YES])): 6,
        lambda: party.send(Command(guess, Source.TYPED, party.now)): 4,
        lambda: party.join(chance.choice(NAMES)): 2,
        lambda: party.drop(name): 1,
        lambda: party.come_back(name): 5,
        lambda: party.wait(chance.choice([0.1, 0.3, 3, 30])): 8,
    }
    answer = chance.choices(list(actions), list(actions.values()))[0]()
    return answer if isinstance(answer, str) else None
