"""What hearing learns from a real table, and when its recogniser may change."""

import threading
from types import SimpleNamespace

import pytest

from tests.support.hub import PATIENCE, until
from tests.support.table import Party
from voicemind import language
from voicemind.commands import Command, Intent, Source, Verb
from voicemind.hearing import listener
from voicemind.hearing.context import Context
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
        runner = SimpleNamespace(latest=Update(0, (), party.table.views()), submit=party.send)
        runner.subscribe = lambda subscriber: setattr(self, "_publish", subscriber)
        self.hearing = Hearing(runner, self.wording)
        party.forget()

    def starts(self):
        self.hearing.hear_with(Named("old"))
        self.listener = self._listeners[-1]
        return self

    def publishes(self):
        for events, views in self.party.updates:
            self._publish(Update(0, events, views))
        self.party.forget()

    def is_offered_another(self):
        """Return the thread that waits for the change, once the hub has weighed it."""
        given = len(self.listener.given)
        thread = threading.Thread(target=self.hearing.hear_with, args=(Named("new"),), daemon=True)
        thread.start()
        until(lambda: len(self.listener.given) > given, "the offer")
        with self.hearing._changed:
            return thread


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
        seen.append((views[:], wired.listener.given))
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
    Hearing(runner, Wording(language.load())).hear_with(Named("old"))
    runner.subscribe(lambda update: phases.append((update.views[None].phase, listeners[0].context.phase)))
    runner.submit(Command(Intent(Verb.READY), Source.TAP, party.now, party.phone("Ben")))
    runner.then(done.set)
    runner.start()
    assert done.wait(PATIENCE)
    runner.close()
    assert phases[-1] == (Phase.PLAYING, Phase.PLAYING)


def after(party, *moves):
    for name, verb, *card in moves:
        party.tap(name, verb, *card)
        party.wait(5)
    return party


@pytest.mark.parametrize(
    ("table", "phase", "changes"),
    [
        (lambda: Party("Ana"), Phase.LOBBY, True),
        (lambda: Party.dealt([10], [20]), Phase.FOCUS, True),
        (lambda: after(Party.playing([10], [20], lives=1), ("Ben", Verb.CARD, 20)), Phase.LOST, True),
        (lambda: Party.playing([10], [20]), Phase.PLAYING, False),
        (lambda: after(Party.playing([10], [20]), ("Ana", Verb.SHURIKEN)), Phase.ASKING, False),
        (lambda: after(Party.playing([10], [20]), ("Ana", Verb.CARD, 10), ("Ana", Verb.REFOCUS)), Phase.FOCUS, False),
        (lambda: after(Party.playing([10, 30], [20, 40]), ("Ben", Verb.CARD, 20)), Phase.FOCUS, False),
    ],
    ids=["lobby", "new level", "game over", "open play", "question", "refocus", "mistake"],
)
def test_the_recogniser_changes_only_between_levels(listeners, table, phase, changes):
    wired = Wired(table(), listeners).starts()
    waiting = wired.is_offered_another()
    assert (wired.party.view().phase, wired.listener.recognizer.name) == (phase, "new" if changes else "old")
    wired.hearing.close()
    waiting.join()


def test_a_change_that_waited_for_the_level_renews_the_suggestions_and_says_so_once(listeners, caplog):
    wired = Wired(Party.playing([10], [20]), listeners).starts()
    waiting = wired.is_offered_another()
    after(wired.party, ("Ana", Verb.CARD, 10))
    wired.publishes()
    assert (wired.listener.recognizer.name, wired.wording.can_hear("old")) == ("old", True)
    after(wired.party, ("Ben", Verb.CARD, 20))
    wired.publishes()
    assert (wired.listener.recognizer.name, wired.wording.can_hear("new")) == ("new", True)
    waiting.join()
    assert [line for line in caplog.messages if "new" in line] == ["Now hearing with new, in place of old."]
