"""What players tell the referee of real cards, besides the cards themselves."""

from voicemind.commands import Command, Source, Verb
from voicemind.rules import Refused, Stage, referee
from voicemind.table.actions.permissions import A_CALL, NO_GAME, OF_THIS_KIND, UNASKED, UNDER_WAY, action, need
from voicemind.table.events import News
from voicemind.table.kinds.real_cards import commit_call, judge_call
from voicemind.table.live import NEVER, Live
from voicemind.table.view import Ask, Phase


@action(Verb.CORRECT, OF_THIS_KIND, A_CALL, unanswered=["not_real_cards"])
def correct(live: Live, command: Command) -> None:
    before = live.state.undo
    assert before is not None
    judge_call(live, before, command)  # A new card that is refused must leave the old one where it is.
    live.change(game=before, question=None, undo=None, mistake=None, new_round=before.past != live.game.past)
    live.kind.lay(live, command)


@action(
    Verb.MISTAKE,
    *UNDER_WAY,
    OF_THIS_KIND,
    need(lambda now: now.ask in (None, Ask.SKIPPED), "answer_first"),
    unanswered=[*NO_GAME, "not_real_cards"],
)
def mistake(live: Live, command: Command) -> None:
    question = live.state.question
    if question is None:
        _refuse_chorus(live, command, "mistake")
    outcome = referee.confess(live.game, question.card if question else None, live.chance)
    live.change(question=None)
    commit_call(live, outcome)


@action(Verb.LEVEL_COMPLETE, *UNDER_WAY, OF_THIS_KIND, UNASKED, unanswered=["not_real_cards"])
def level_complete(live: Live, command: Command) -> None:
    if live.game.stage is Stage.FOCUS and not live.game.played:
        if live.now < live.last_counted.get("countdown", NEVER):
            raise Refused("already_counted")
        _refuse_chorus(live, command, "level")
    commit_call(live, referee.complete(live.game, live.chance), countdown=0)


@action(
    Verb.TURN_OVER,
    *UNDER_WAY,
    OF_THIS_KIND,
    UNASKED,
    need(lambda now: now.kind.turns_pile, "face_up"),
    need(lambda now: not now.turning or now.phase is Phase.FOCUS, "turning"),
)
def turn_over(live: Live, _command: Command) -> None:
    live.commit(referee.turn_over(live.game))
    live.tell(News.TURNING)


def _refuse_chorus(live: Live, command: Command, what: str) -> None:
    if command.source is Source.MICROPHONE and command.began < live.last_counted.get(what, NEVER):
        raise Refused("already_counted")
