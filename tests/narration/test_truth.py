"""Over random games: what the hub suggests saying works at that moment, and its figures are the view's."""

import re
from copy import deepcopy
from random import Random

import pytest

from tests.support.evening import act
from tests.support.table import Party
from tests.support.talk import comprehension
from voicemind import language
from voicemind.commands import Command, Fact, Rule, Source, Verb
from voicemind.hearing.context import Context
from voicemind.language.wording import Wording
from voicemind.lines import Line
from voicemind.narration.narrator import Narrator
from voicemind.rules import How
from voicemind.table.events import Requested
from voicemind.web.address import Invite

EVENINGS = range(30)


class MarkingWording(Wording):
    def suggestion(self, key):
        return f"«{super().suggestion(key)}»"

    def page(self):
        lobby = self.language.data["page"]["lobby"]
        return {
            "lobby": {
                key: re.sub(r"\{say\[(\w+)]}", lambda say: f"«{self._phrase(say[1])}»", lobby[key]) for key in lobby
            }
        }


def evening(seed, code="en", steps=250):
    """Yield the party after each thing that is done, with its narrator and all that was said or shown of it."""
    chance = Random(seed)
    party = Party("Ana", "Ben", seed=seed, voiced=seed % 3 == 0, deck=3 if seed % 5 == 0 else None)
    words = MarkingWording(language.load(code))
    host = Narrator(words, Invite("127.0.0.1", 8484, "tiger-lemon"))
    for _ in range(steps):
        party.forget()
        reason = act(party, chance)
        texts = []
        for events, views in party.updates:
            lines = [beat.text for beat in host.narrate(events, views[None]) if isinstance(beat, Line)]
            repeated = any(isinstance(one, Requested) and one.intent.verb is Verb.REPEAT for one in events)
            texts += lines if views[None].round == party.view().round and not repeated else []
        texts += [words.line(f"refused.{reason}")] if reason else []
        yield party, host, texts + on_the_page(party.view(), words.page()["lobby"])


def on_the_page(view, lobby):
    """The page's suggestions, as phone_ui/js/parts/stage.js chooses them."""
    if view.asleep or view.phase != "lobby":
        return [lobby["asleep"]] * view.asleep
    return [lobby["deck" if view.deck else "enough" if "start" in view.can_say else "few"]]


def refusal(party, phrase, code):
    """Why the phrase would not work now, tried on a copy of the table."""
    intents = comprehension(code).typed(phrase, Context.of(party.view())).intents
    if len(intents) != 1:
        return "not understood"
    table = deepcopy(party.table)
    answer, _ = table.step(Command(intents[0], Source.TYPED, party.now), party.now)
    return answer and answer.reason != "already_counted" and answer.reason  # That one works, and has just been done.


@pytest.mark.parametrize("code", language.codes())
def test_whatever_is_suggested_is_understood_and_allowed_at_that_moment(code):
    tried, broken = set(), set()
    for seed in EVENINGS if code == "en" else EVENINGS[:6]:
        for party, _, texts in evening(seed, code):
            for text in texts:
                for phrase in re.findall("«(.*?)»", text):
                    tried.add(phrase)
                    if reason := refusal(party, phrase, code):
                        broken.add((text, phrase, reason))
    assert sorted(broken) == []
    assert len(tried) > 20


def answer(party, host, verb, topic=None):
    party.forget()
    party.type(verb, topic=topic)
    lines = [beat for events, views in party.updates[:1] for beat in host.narrate(events, views[None])]
    return " ".join(line.text for line in lines if isinstance(line, Line))


def figures(text):
    return [int(number) for number in re.findall(r"\d+", text)]


@pytest.mark.parametrize("seed", EVENINGS)
def test_every_figure_in_an_answer_agrees_with_the_view(seed):
    for party, host, _ in evening(seed, steps=150):
        view, game = party.view(), party.game
        if view.phase not in ("focus", "playing", "asking") or view.asleep:
            continue
        told = {fact: answer(party, host, Verb.STATUS, fact) for fact in Fact}
        assert figures(told[Fact.LEVEL]) == [view.level, view.levels]
        assert (figures(told[Fact.LIVES]), figures(told[Fact.SHURIKENS])) == ([view.lives], [view.shurikens])
        assert figures(told[Fact.CARDS_LEFT]) == [view.cards_left, *(one.cards for one in view.players if one.cards)]
        assert figures(answer(party, host, Verb.STATUS))[:4] == [view.level, view.levels, view.lives, view.shurikens]
        if view.pile_size:
            assert figures(told[Fact.LAST_CARD]) == [view.pile[-1] if view.pile else view.pile_size]
        if not view.deck and (view.phase == "focus" or view.question == "shuriken"):
            done = game.ready if view.phase == "focus" else game.agreed
            named = set(
                re.split(r", | and ", told[Fact.NOT_READY].partition(" for ")[2].removeprefix("an answer from ")[:-1])
            )
            assert named - {""} == {one.name for one in view.players if one.id not in done}
        if view.lesson:
            continue
        assert figures(answer(party, host, Verb.RULES, Rule.LEVELS)) in ([view.levels], [view.first_level, view.levels])
        for reward, level in re.findall(r"next (\w+) comes .*? (\d+)", answer(party, host, Verb.RULES, Rule.REWARDS)):
            assert min(one for one in view.rewards if one >= view.level and view.rewards[one] == reward) == int(level)
        early = sum(one.how is How.MISTAKE for level in (*game.past, game.level) for one in level.played)
        if view.phase != "playing" and not view.deck and early:
            review = answer(party, host, Verb.REVIEW)
            assert figures(review)[1:] == [early] or "finding your rhythm" in review
