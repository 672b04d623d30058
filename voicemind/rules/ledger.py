"""A game with real cards is the list of what the players have reported. All else is worked out from that list.

An edit can leave later entries in a place where they make no sense, so no entry is ever an error. One that belongs to
another level, or repeats a card, counts for nothing. A card below the pile waits among the `doubted`, until the players
say whether it was skipped.
"""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, replace
from enum import StrEnum
from random import Random

from voicemind.rules.events import Dealt, Discarded, Event, Laid, Mistake, Thrown
from voicemind.rules.game import Game, How, Played, RealCards, Refused, Stage
from voicemind.rules.levels import Outcome, deal, end_level, go_on, in_focus, new_game, pile_cost
from voicemind.rules.progress import CARDS, FEWEST_PLAYERS, MOST_LIVES, MOST_SHURIKENS, HouseRule, most_players

_NO_DEAL = Random(0)  # The rules ask for chance at each new level, but deal no card to a real hand.


class Report(StrEnum):
    CARD = "card"
    DISCARD = "discard"
    HAD = "had"  # Someone says that they held this card, and the hub has yet to hear whether it was skipped.
    MISTAKE = "mistake"  # With the card that was skipped, if that was named.
    SHURIKEN = "shuriken"
    LEVEL_COMPLETE = "level_complete"
    TURN_OVER = "turn_over"
    # The figures that the table can set.
    LIVES = "lives"
    SHURIKENS = "shurikens"
    LEVEL = "level"
    PLAYERS = "players"


_FIGURES = (Report.LIVES, Report.SHURIKENS, Report.LEVEL, Report.PLAYERS)


@dataclass(frozen=True, slots=True)
class Entry:
    report: Report
    level: int  # The level that it was reported in.
    number: int | None = None
    at: float = 0.0  # The caller's stamp, for a card.
    struck: bool = False  # It counts for nothing, but keeps its place, and may yet be corrected.

    @property
    def card(self) -> int | None:
        return None if self.report in _FIGURES else self.number


@dataclass(frozen=True, slots=True)
class Ledger:
    start: Game
    entries: tuple[Entry, ...] = ()

    def tally(self) -> Outcome:
        """Return the game that the entries lead to, and all that happened on the way."""
        game, events = self.start, list[Event]()
        for entry in self.entries:
            game, more = enter(game, entry)
            events += more
        return game, tuple(events)

    def latest_level(self) -> dict[int, Entry]:
        """Return the entries of the deal that was last reported on, by their places. Only these may be edited."""
        first = len(self.entries)
        while first and self.entries[first - 1].level == self.entries[-1].level:
            before = self.entries[first - 1]
            if before.report is Report.LEVEL and not before.struck and first < len(self.entries):  # It was dealt again.
                break
            first -= 1
        return dict(enumerate(self.entries[first:], first))

    def last_heard(self) -> int:
        """Return the last card that was named, even if it has been struck."""
        if cards := [entry.card for entry in self.latest_level().values() if entry.card]:
            return cards[-1]
        raise Refused("not_called")

    def adding(self, entry: Entry) -> "Ledger":
        return replace(self, entries=(*self.entries, entry))

    def striking(self, place: int) -> "Ledger":
        entry = self.latest_level().get(place)
        if entry is None or entry.struck:
            raise Refused("no_such_entry")
        return self._editing({place: replace(entry, struck=True)})

    def dismissing(self, cards: Collection[int]) -> "Ledger":
        """Return the ledger with every report of these cards struck."""
        reports = self.latest_level().items()
        return self._editing({place: replace(entry, struck=True) for place, entry in reports if entry.card in cards})

    def correcting(self, wrong: int, card: int) -> "Ledger":
        """Return the ledger with the card in place of the wrong one, which counts again if it was struck.

        If the card is there already, the two were reports of one card, and the first is the one that keeps it.
        """
        level = self.latest_level()
        named = [place for place, entry in level.items() if entry.card == wrong]
        standing = [place for place in named if not level[place].struck]
        right = [place for place, entry in level.items() if entry.card == card and not entry.struck]
        if right and (wrong == card or not standing):
            raise Refused("already_called")
        if not named:
            raise Refused("not_called")
        first, *repeats = sorted((standing or named[-1:]) + right)
        # A repeat loses its number, so that no later correction can bring it back. A mistake still happened.
        edits = {
            one: replace(level[one], number=None, struck=level[one].report is not Report.MISTAKE) for one in repeats
        }
        return self._editing({first: replace(level[first], number=card, struck=False), **edits})

    def undone(self) -> "Ledger":
        """Return the ledger without the last entry that made a difference, and without those after it."""
        game, last = self.start, 0
        for place, entry in enumerate(self.entries):
            before, game = game, enter(game, entry)[0]
            last = last if game is before else place
        return replace(self, entries=self.entries[:last])

    def _editing(self, edits: Mapping[int, Entry]) -> "Ledger":
        return replace(self, entries=tuple(edits.get(place, entry) for place, entry in enumerate(self.entries)))


def begin(players: int, house_rules: Iterable[HouseRule]) -> Game:
    """Return the first level of a game with real cards."""
    if players > most_players(frozenset(house_rules)):  # Before a seat is made for each of them.
        raise Refused("too_many")
    game = new_game(range(1, players + 1), _NO_DEAL, house_rules)
    return replace(game, hands=dict.fromkeys(game.hands, ()), real=RealCards())


def enter(game: Game, entry: Entry) -> Outcome:
    """Return the game after one more entry, and what happened. If it counts for nothing, that is the same game."""
    real, card = game.real or RealCards(), entry.card
    if entry.struck or entry.level != game.progress.level:
        return game, ()
    if entry.report in _FIGURES:
        return _overrule(game, entry.report, entry.number or 0)
    if game.over or (card and was_called(game, card)):
        return game, ()
    match entry.report:
        case Report.MISTAKE:
            return _confess(game, real) if game.progress.face_down else _skip(game, real, card)
        case Report.SHURIKEN if game.progress.shurikens:
            progress = replace(game.progress, shurikens=game.progress.shurikens - 1)
            real = replace(real, discarding=How.SHURIKEN)
            return replace(in_focus(game), progress=progress, real=real), (Thrown(()),)
        case Report.LEVEL_COMPLETE:
            return end_level(game, _NO_DEAL)
        case Report.TURN_OVER:
            real = replace(real, discarding=None, opened=True, turning=True)
            return replace(game, stage=Stage.PLAYING, real=real), ()
    return _call(game, real, entry, card) if card else (game, ())


def card_of(number: int | None) -> int:
    """Return the number if it is a card, and else refuse it."""
    if number is None or number not in CARDS:
        raise Refused("no_such_card")
    return number


def changes_figure(game: Game, figure: Report, value: int | None) -> bool:
    """Return whether setting the figure would make a difference. A value that this game cannot have is refused."""
    progress = game.progress
    present, least, most = {
        Report.LIVES: (progress.lives, 1, MOST_LIVES),
        Report.SHURIKENS: (progress.shurikens, 0, MOST_SHURIKENS),
        Report.LEVEL: (None if game.over else progress.level, progress.first_level, progress.levels),
        Report.PLAYERS: (len(game.hands), FEWEST_PLAYERS, most_players(progress.house_rules)),
    }[figure]
    if value is None or not (least <= value <= most or value == present):
        raise Refused("no_such_figure")
    return value != present


def was_called(game: Game, card: int) -> bool:
    return any(one.card == card for one in game.played)


def is_below_pile(game: Game, card: int) -> bool:
    """Return whether the card is lower than the top of a face-up pile."""
    return not game.progress.face_down and card < max(game.level.pile, default=0)


def is_mistake_in_pile(game: Game) -> bool:
    """Return whether the cards that have been turned so far show a mistake."""
    return game.progress.face_down and pile_cost(game) > 0


def _call(game: Game, real: RealCards, entry: Entry, card: int) -> Outcome:
    if entry.report is Report.DISCARD:
        how = How.SHURIKEN if game.progress.face_down else real.discarding or How.SKIPPED
        played = (*game.played, Played(card, how, None, game.last_stamp))
        return go_on(replace(game, played=played), _NO_DEAL, Discarded(card))
    if entry.report is Report.HAD or is_below_pile(game, card):
        return replace(game, real=replace(real, doubted=tuple(dict.fromkeys((*real.doubted, card))))), ()
    played = (*game.played, Played(card, How.LAID, None, entry.at))
    real = replace(real, discarding=None, top_paid=False)
    return go_on(replace(game, played=played, real=real), _NO_DEAL, Laid(None, card))


def _skip(game: Game, real: RealCards, named: int | None) -> Outcome:
    """Count a face-up mistake, which skipped the named card and any that are doubted. No card costs two lives."""
    cards = sorted({*real.doubted, *filter(None, [named])})
    paid = real.top_paid and bool(cards) and is_below_pile(game, cards[-1])
    played, early = list(game.played), None
    if cards and is_below_pile(game, cards[0]):  # Or else the card that came too soon was not called.
        place = [one.card for one in played].index(max(game.level.pile))
        early = played[place] = replace(played[place], how=How.MISTAKE)
    skipped = tuple(Played(card, How.SKIPPED, None, early.at if early else game.last_stamp) for card in cards)
    game = replace(
        in_focus(game),
        progress=game.progress.losing(0 if paid else 1),
        played=(*played, *skipped),
        real=replace(real, discarding=How.SKIPPED, top_paid=True, doubted=()),
    )
    return go_on(game, _NO_DEAL, *(map(Discarded, cards) if paid else [Mistake(early, skipped, game.progress.lives)]))


def _confess(game: Game, real: RealCards) -> Outcome:
    """Count a face-down mistake beyond those that the turned cards show, and charge for those too."""
    owed = max(real.confessed, pile_cost(game)) + 1
    if HouseRule.ONE_LIFE in game.progress.house_rules:
        owed = 1
    if owed <= real.confessed:
        return game, ()
    game = replace(game, progress=game.progress.losing(owed - real.confessed), real=replace(real, confessed=owed))
    return go_on(game, _NO_DEAL, Mistake(None, (), game.progress.lives))


def _overrule(game: Game, figure: Report, value: int) -> Outcome:
    """Set a figure. A game that the hub had taken to be over goes on, if the new figure allows that."""
    progress = game.progress
    if figure is Report.LEVEL:
        past = tuple(level for level in game.past if level.number < value)
        progress = replace(progress, level=value, lives=progress.lives or 1)
        return deal(replace(game, progress=progress, past=past), _NO_DEAL), (Dealt(value),)
    if figure is Report.SHURIKENS:
        return replace(game, progress=replace(progress, shurikens=value)), ()
    if figure is Report.PLAYERS:
        if game.over:
            return game, ()
        if progress == begin(len(game.hands), progress.house_rules).progress and not game.played:
            return begin(value, progress.house_rules), ()  # Nothing has happened yet, so it begins as for so many.
        return go_on(replace(game, hands=dict.fromkeys(range(1, value + 1), ())), _NO_DEAL)
    game = replace(game, progress=replace(progress, lives=value))
    if game.stage is not Stage.LOST or game.real is None:
        return game, ()
    # The new figure allows for whatever the turned pile cost.
    real = replace(game.real, confessed=max(game.real.confessed, pile_cost(game)))
    return go_on(replace(in_focus(game), past=game.past[:-1], real=real), _NO_DEAL)
