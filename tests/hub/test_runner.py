import threading
from contextlib import closing
from random import Random

from voicemind.commands import Command, Intent, Source, Verb
from voicemind.hub.runner import Runner
from voicemind.hub.saving import CHECK_EVERY, Saver
from voicemind.table.core import Options
from voicemind.table.events import News, Notice
from voicemind.table.messages import Join, Refusal
from voicemind.table.play.focus import Focus
from voicemind.table.state import State
from voicemind.table.table import Table


def run(*messages, save=lambda state: None, subscribers=()):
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
        save=lambda state: order.append(("saved", len(state.seats))),
        subscribers=[lambda update: order.append(("seen", len(update.views[None].players)))],
    )
    assert order.index(("saved", 1)) < order.index(("seen", 1))


def test_a_failing_disk_is_announced_once_and_play_goes_on():
    _, updates = run(
        *map(Join, ["Ana", "Ben", "Cy", "Dee"]),
        save=lambda state: News.SAVE_FAILED if len(state.seats) in (2, 3) else None,
    )
    news = [event.news for update in updates for event in update.events if event.news is not News.SEATED]
    assert (news, len(updates[-1].views[None].players)) == ([News.SAVE_FAILED, News.SAVE_MENDED], 4)


def test_a_failing_subscriber_does_not_starve_the_others():
    _, updates = run(Join("Ana"), subscribers=[lambda update: 1 / 0])
    assert updates[-1].events == (Notice(News.SEATED, ("Ana",)),)


def test_after_a_fault_the_table_goes_on_from_what_everyone_last_saw(monkeypatch):
    def broken(focus, command):
        focus._core.change(seats=())
        raise KeyError

    monkeypatch.setattr(Focus, "_refocus", broken)
    answers, updates = run(Join("Ana"), Join("Ben"), typed(Verb.START), typed(Verb.REFOCUS))
    view = updates[-1].views[None]
    assert (answers[-1], view.phase, [one.connected for one in view.players]) == (Refusal("fault"), "focus", [True] * 2)


def test_a_join_that_is_rolled_back_by_a_fault_in_saving_is_not_welcomed():
    answers, updates = run(Join("Ana"), Join("Ben"), save=lambda state: 1 / (2 - len(state.seats)) and None)
    assert (answers[-1], len(updates[-1].views[None].players)) == (Refusal("fault"), 1)


def test_a_save_that_failed_is_tried_again_at_shutdown():
    tries = []
    run(Join("Ana"), save=lambda state: tries.append((len(state.seats), threading.current_thread())) or News.DISK_FULL)
    assert tries[-1] == (1, threading.current_thread())


def test_an_idle_table_is_saved_again_now_and_then_and_says_when_that_works():
    outcomes, state = [News.DISK_FULL, News.DISK_FULL, None], State("code")
    saver = Saver(lambda _state: outcomes.pop(0))
    told = [saver.keep(state, now) for now in (0, 1, CHECK_EVERY, 2 * CHECK_EVERY)]
    assert told == [(Notice(News.DISK_FULL),), (), (), (Notice(News.SAVE_MENDED),)]
