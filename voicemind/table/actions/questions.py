"""The shuriken vote, and the answers to the hub's other questions."""

from voicemind import rules
from voicemind.commands import Command, Verb
from voicemind.rules import Refused, Stage
from voicemind.table import voices
from voicemind.table.actions import bench, bots, claims, games, refereeing, seating
from voicemind.table.actions.permissions import UNDER_WAY, Role, Situation, action, need, players
from voicemind.table.events import News
from voicemind.table.live import Live
from voicemind.table.state import Question
from voicemind.table.view import Ask

_ASKED = need(lambda now: now.ask is not None, "nothing_asked")


def _may_answer(role: Role, now: Situation) -> bool:
    """Return whether this role may answer. When no player is left to judge a claim, the bench does."""
    return players(role, now) or (role is Role.BENCHED and now.deserted and now.ask is Ask.CLAIM)


@action(
    Verb.SHURIKEN,
    *UNDER_WAY,
    need(lambda now: now.ask in (None, Ask.SHURIKEN), "answer_first"),
    need(lambda now: now.shurikens, "no_shuriken"),
    need(lambda now: not now.missed, "phone_away"),
    need(lambda now: not now.turning, "turning"),
    offered=lambda now: now.ask is None,
    waits_for_held_cards=True,
    final=lambda now: now.ask is not None,  # In a vote it is a yes.
)
def shuriken(live: Live, command: Command) -> None:
    if live.game.stage is Stage.VOTING:
        _agree(live, command)
        return
    live.move(rules.Propose())
    # A phone that is away holds no cards, or there would be no vote. It cannot answer, and has nothing to lose.
    for seat in live.dealt_in():
        if not live.is_here(seat) or (not command.spoken and seat.phone == command.phone):
            live.move(rules.Agree(seat.id))


def _agree(live: Live, command: Command) -> None:
    if voices.is_one_of_several(live, command):
        voices.count(live, command, Verb.YES)
        return
    for seat in live.kind.agreed_by(live, command):
        live.move(rules.Agree(seat))


@action(Verb.YES, _ASKED, who=_may_answer, unanswered=["nothing_asked"])
def yes(live: Live, command: Command) -> None:
    question = live.state.question
    if question is None:
        _agree(live, command)
    elif question.ask is Ask.SKIPPED and question.card:
        refereeing.skip(live, question.card)
    elif question.ask is Ask.QUIT:
        games.to_lobby(live)
    elif question.ask is Ask.NEW_GAME:
        _start_again(live, question)
    else:
        live.pause()
        _reseat(live, question)


def _start_again(live: Live, question: Question) -> None:
    try:
        if question.players:
            games.start_real(live, question.players)
        else:
            games.start_afresh(live)
    except Refused:  # Too few are here for the next game, yet they have asked to be rid of this one.
        games.to_lobby(live)


def _reseat(live: Live, question: Question) -> None:
    if question.ask is Ask.CLAIM:
        claims.grant(live, question)
        return
    for seat in [seat for seat in live.away() if seat.id in question.seats]:
        (seating.give_up if question.ask is Ask.GO_ON else bots.stand_in)(live, seat)


@action(Verb.NO, _ASKED, who=_may_answer, unanswered=["nothing_asked"], final=lambda now: now.ask is Ask.SKIPPED)
def no(live: Live, _command: Command) -> None:
    question = live.state.question
    if question is None:
        live.move(rules.Decline())
        return
    live.pause()
    if question.ask is Ask.SKIPPED:
        live.change(undo=None)
    live.tell(News.CARRY_ON)
    if question.ask is Ask.CLAIM:
        bench.offer_fresh_table(live)
