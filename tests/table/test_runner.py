import threading
from contextlib import closing
from random import Random

from voicemind.commands import Command, Intent, Source, Verb
from voicemind.table.actions.permissions import ACTIONS, Action
from voicemind.table.events import News, Notice
from voicemind.table.live import Options
from voicemind.table.messages import Join, Refusal
from voicemind.table.runner import Runner
from voicemind.table.state import State
from voicemind.table.table import Table


def run(*messages, save=lambda state: True, subscribers=()):
    """The answers and the updates."""
    answers, updates, done = [], [], threading.Event()
    with closing(Runner(Table(State("code"), Options(), Random(1), 0), save)) as runner:
        for subscriber in (*subscribers, updates.append):
            runner.subscribe(subscriber)
        runner.start()
        for message in messages:
            runner.submit(message, answers.append)
        runner.then(done.set)
        assert done.wait(30)
    return answers, updates


def typed(verb):
    return Command(Intent(verb), Source.TYPED, 0)


def test_each_change_is_saved_before_anyone_sees_it():
    order = []
    run(
        Join("Ana"),
        save=lambda state: order.append(("saved", len(state.seats))) or True,
        subscribers=[lambda update: order.append(("seen", len(update.views[None].players)))],
    )
    assert order[-2:] == [("saved", 1), ("seen", 1)]


def test_a_failing_disk_is_announced_once_and_play_goes_on():
    _, updates = run(*map(Join, ["Ana", "Ben", "Cy", "Dee"]), save=lambda state: len(state.seats) not in (2, 3))
    news = [event.news for update in updates for event in update.events if event.news is not News.SEATED]
    assert (news, len(updates[-1].views[None].players)) == ([News.SAVE_FAILED, News.SAVE_MENDED], 4)


def test_a_failing_subscriber_does_not_starve_the_others():
    _, updates = run(Join("Ana"), subscribers=[lambda update: 1 / 0])
    assert updates[-1].events == (Notice(News.SEATED, ("Ana",)),)


def test_after_a_fault_the_table_goes_on_from_what_everyone_last_saw(monkeypatch):
    def broken(live, command):
        live.change(seats=())
        raise KeyError

    monkeypatch.setitem(ACTIONS, Verb.REFOCUS, Action(broken, ()))
    answers, updates = run(Join("Ana"), Join("Ben"), typed(Verb.START), typed(Verb.REFOCUS))
    view = updates[-1].views[None]
    assert (answers[-1], view.phase, [one.connected for one in view.players]) == (Refusal("fault"), "focus", [True] * 2)


def test_a_join_that_is_rolled_back_by_a_fault_in_saving_is_not_welcomed():
    answers, updates = run(Join("Ana"), Join("Ben"), save=lambda state: bool(1 / (2 - len(state.seats))))
    assert (answers[-1], len(updates[-1].views[None].players)) == (Refusal("fault"), 1)
