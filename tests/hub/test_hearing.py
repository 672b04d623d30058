"""What hearing learns from a real table, and how its recogniser changes."""

import threading
from types import SimpleNamespace

import pytest

from tests.support.hub import PATIENCE
from tests.support.table import Party
from voicemind import language
from voicemind.commands import Command, Intent, Source, Verb
from voicemind.hearing import listener
from voicemind.hearing.context import Context
from voicemind.hearing.recognizer import as_heard
from voicemind.hub.hearing import Hearing
from voicemind.hub.runner import Runner
from voicemind.language.wording import Wording
from voicemind.table.view import Phase
from voicemind.web.table_link import Update


class Named:
    def __init__(self, name):
        self.name = name

    def __str__(self):
        return self.name

    def can_hear(self, phrase):
        return phrase == self.name


class Wired:
    """The hub's hearing on a party's table. It gets every update whole, with each phone's view in it."""

    def __init__(self, party, listeners):
        self.party = party
        self.wording = Wording(language.load())
        self._listeners = listeners
        self._runner = SimpleNamespace(latest=Update(0, (), party.table.views()), submit=party.send)
        self._runner.subscribe = lambda subscriber: setattr(self, "_publish", subscriber)
        self.hearing = Hearing(self._runner, self.wording)
        party.forget()

    def starts(self):
        self.hearing.hear_with(Named("old"), as_heard)
        self.listener = self._listeners[-1]
        return self

    def publishes(self):
        for events, views in self.party.updates:
            self._runner.latest = Update(0, events, views)
            self._publish(self._runner.latest)
        self.party.forget()


@pytest.fixture
def listeners(monkeypatch):
    made = []

    class Noting:
        """Stands in for the listener, and notes all that it is given."""

        def __init__(self, recognizer, _send, understand, on_failing):
            vars(self).update(recognizer=recognizer, given=[])
            made.append(self)

        def __setattr__(self, name, value):
            vars(self)[name] = value
            self.given.append(value)

        def close(self):
            pass

    monkeypatch.setattr(listener, "Listener", Noting)
    return made


def test_tables_that_differ_only_in_their_hands_give_hearing_the_same(listeners, monkeypatch):
    views, of = [], Context.of
    monkeypatch.setattr(Context, "of", lambda view: views.append(view) or of(view))
    seen = []
    for hands in (([10, 41, 77], [20, 52, 98]), ([10, 33, 34], [20, 86, 87])):
        wired = Wired(Party.dealt(*hands), listeners).starts()
        party = wired.party
        party.all_ready()
        for name, card in (("Ana", 10), ("Ben", 20)):
            party.wait(5)
            party.play(name, card)
        party.wait(5)
        party.tap("Ana", Verb.SHURIKEN)
        party.tap("Ben", Verb.NO)
        assert party.view("Ana").hand == tuple(hands[0][1:])
        wired.publishes()
        seen.append((views[:], wired.listener.given[1:]))
        views.clear()
    assert seen[0] == seen[1]
    views, contexts = seen[0]
    assert {(view.you, view.hand) for view in views} == {(None, ())}
    assert contexts == [of(view) for view in views]
    assert {view.phase for view in views} == {Phase.FOCUS, Phase.PLAYING, Phase.ASKING}
    assert views[-1].pile == (10, 20)


def test_a_listener_that_is_made_late_starts_from_the_latest_view(listeners):
    wired = Wired(Party.dealt([10], [20]), listeners)
    wired.party.all_ready()
    wired.publishes()
    assert wired.starts().listener.context.phase is Phase.PLAYING


def test_the_context_is_current_before_a_later_subscriber_learns_that_play_is_open(listeners):
    party = Party.dealt([10], [20])
    party.tap("Ana", Verb.READY)
    runner, phases, done = Runner(party.table), [], threading.Event()
    Hearing(runner, Wording(language.load())).hear_with(Named("old"), as_heard)
    runner.subscribe(lambda update: phases.append((update.views[None].phase, listeners[0].context.phase)))
    runner.submit(Command(Intent(Verb.READY), Source.TAP, party.now, party.phone("Ben")))
    runner.then(done.set)
    runner.start()
    assert done.wait(PATIENCE)
    runner.close()
    assert phases[-1] == (Phase.PLAYING, Phase.PLAYING)


def test_a_later_recogniser_takes_over_the_same_listener_and_renews_the_suggestions(listeners):
    wired = Wired(Party.playing([10], [20]), listeners).starts()
    wired.hearing.hear_with(Named("new"), as_heard)
    assert [listener.recognizer.name for listener in listeners] == ["new"]
    assert (wired.wording.can_hear("new"), wired.wording.can_hear("old")) == (True, False)
