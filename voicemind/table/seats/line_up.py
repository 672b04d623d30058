"""Changes who plays: bots, latecomers, and going on without those who have gone."""

from collections.abc import Sequence
from dataclasses import replace

from voicemind import rules
from voicemind.commands import Command, Intent, Verb
from voicemind.rules import Refused, deal, dealt_to, in_focus, most_players
from voicemind.table.core import Core
from voicemind.table.events import Hint, News
from voicemind.table.questions import Question, Subject
from voicemind.table.seats import chairs, claims, games
from voicemind.table.state import Seat


def go_on(core: Core, command: Command) -> None:
    """Go on without those who are named, or else without all who are away. It asks first."""
    named, number = command.intent.names, command.intent.number
    gone = [seat for seat in core.who.away if (not named or seat.name in named) and number in (None, seat.id)]
    if command.confirmed:
        for seat in gone:
            give_up(core, seat)
    elif not gone or len(gone) < len(named):
        raise Refused("not_away")
    else:
        _ask(core, Subject.GO_ON, command, gone)


def give_up(core: Core, seat: Seat, news: News = News.LEFT) -> None:
    """Remove the seat for good. Its cards are discarded at no cost, and a player who is left alone is offered a bot."""
    state, playing = core.state, core.state.under_way and not core.who.deck
    staying = tuple(other for other in state.seats if other.id != seat.id)
    core.tell(news, seat)
    core.change(seats=staying)
    if not playing:
        return
    if all(other.bot for other in staying) or (len(staying) == 1 and seat.bot and state.gathering):
        games.to_lobby(core)
    elif not (state.gathering or state.lesson):
        core.pause()
        core.mix_team()
        core.move(rules.Withdraw(seat.id))
    elif len(staying) > 1:
        games.deal_again(core)
    else:
        core.change(game=in_focus(dealt_to(core.game, [staying[0].id], core.chance)), question=None)
    if core.who.alone:
        core.ask(Question(Subject.BOT, Intent(Verb.ADD_BOT)))


def deal_in(core: Core, command: Command) -> None:
    named = command.intent.names
    if not (seats := [seat for seat in core.who.promised if not named or seat.name in named]):
        raise Refused("table_full" if any(seat.name in named for seat in core.who.crowded_out()) else "has_seat")
    deal_to(core, seats)


def deal_to(core: Core, seats: Sequence[Seat], news: News = News.DEALT_IN) -> None:
    """Give these a hand of this level. The others keep theirs, unless cards are out, when the level begins again."""
    core.tell(news, *[chairs.seat_down(core, seat) for seat in seats])
    game = in_focus(dealt_to(core.game, (seat.id for seat in core.state.seats), core.chance))
    core.change(game=game, question=None, new_round=True)
    core.mix_team()
    if game.played:
        core.commit(deal(game, core.chance), [rules.Dealt(game.progress.level)])


def add_bots(core: Core, command: Command) -> None:
    """Seat as many of the bots as there is room for. They take a person's hand only after a yes."""
    if command.confirmed:
        for seat in [seat for seat in core.who.away if seat.name in command.intent.names]:
            _stand_in(core, seat)
        return
    for left in range(command.intent.number or 1, 0, -1):
        state, who = core.state, core.who
        if not who.has_room_for_bot():
            core.emit(Hint("no_room_for_bot"))
            return
        if state.under_way and who.away and not (who.seating and len(state.seats) < most_players(state.house_rules)):
            _ask(core, Subject.STAND_IN, command, sorted(who.away, key=lambda seat: seat not in who.missed)[:left])
            return
        _add_bot(core)


def remove_bots(core: Core, command: Command) -> None:
    bots = sorted((seat for seat in reversed(core.state.seats) if seat.bot), key=lambda seat: seat.owner is not None)
    for bot in bots[: command.intent.number or 1]:
        if bot.owner:  # The hand is not the bot's to discard.
            core.tell(News.BOT_REMOVED, bot)
            claims.end_loan(core, bot, bot.owner)
        else:
            give_up(core, bot, News.BOT_REMOVED)


def _ask(core: Core, subject: Subject, command: Command, seats: Sequence[Seat]) -> None:
    names = tuple(seat.name for seat in seats)
    core.ask(Question(subject, Intent(command.intent.verb, names=names), names, command.phone))


def _add_bot(core: Core) -> None:
    bot = chairs.new_bot(core)
    if core.who.alone and not core.who.seating:
        deal_to(core, [bot], News.BOT_ADDED)
        return
    core.tell(News.BOT_ADDED, chairs.seat_down(core, bot))
    if core.who.seating:
        games.deal_again(core)
    else:
        core.change(game=replace(in_focus(core.game), hands={**core.game.hands, bot.id: ()}))
        core.mix_team()


def _stand_in(core: Core, seat: Seat) -> None:
    """Lend the seat to a bot. Its owner has a place on the bench too, as the loan ends with the game."""
    bot = replace(chairs.new_bot(core), id=seat.id, owner=seat.plain())
    core.change(seats=tuple(bot if other == seat else other for other in core.state.seats))
    chairs.to_bench(core, seat)
    core.mix_team()
    core.tell(News.BOT_TOOK_OVER, bot, seat)
