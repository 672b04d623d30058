"""Builds each client's view. Cards reach it only through `rules.view`, finished levels and the last mistake."""

from collections.abc import Mapping
from functools import lru_cache
from typing import Literal

from msgspec.structs import replace

from voicemind import rules
from voicemind.commands import Verb
from voicemind.rules import REWARDS, Game, HouseRule, RealCards, SeatView, Stage, hand_of
from voicemind.table.company import Company
from voicemind.table.core import Core
from voicemind.table.permissions import Situation, for_phone, possible, situation
from voicemind.table.state import LISTED, SavedGame, Seat
from voicemind.table.view import EntryView, PlayerView, ShelvedView, View
from voicemind.table.views.shown import level_view, levels_so_far, reveal, slip

_NO_CARDS = SeatView((), {}, (), 0, ())
_NO_PROGRESS = rules.Progress(0, 0, 0, 0)


class Views:
    """Builds them again only when something that they show has changed."""

    def __init__(self, core: Core) -> None:
        self._core = core
        self._sources: tuple[object, ...] = ()
        self._views: dict[int | None, View] = {}
        self._shelf: tuple[SavedGame, ...] = ()
        self._listed: tuple[ShelvedView, ...] = ()

    def latest(self, *, asleep: bool) -> Mapping[int | None, View]:
        core, who, state, game = self._core, self._core.who, self._core.state, self._core.state.game
        if (sources := (state, core.present, core.offer, core.reveal, core.held, asleep)) == self._sources:
            return self._views
        if state.shelf is not self._shelf:
            listed = ((tuple(seat.name for seat in one.people()), one.game.progress) for one in state.shelf[:LISTED])
            self._shelf, self._listed = state.shelf, tuple(ShelvedView(team, so_far.level) for team, so_far in listed)
        now = situation(who, core.offer)
        watcher = _watcher(core, now, self._listed, asleep=asleep)
        self._sources, self._views = sources, {None: watcher}
        for seat in state.bench:
            can = _can(for_phone(who, now, seat.phone)) if who.is_here(seat) else ()
            self._views[seat.phone] = replace(watcher, name=seat.name, benched=True, can=can)
        seated = _can(for_phone(who, now, state.seats[0].phone)) if state.seats and not state.question else None
        for seat in state.seats:
            hand = hand_of(game, seat.id) if game else ()
            self._views[seat.phone] = replace(
                watcher,
                you=seat.id,
                name=seat.name,
                hand=tuple(card for card in hand if card not in core.held),  # Only its owner may see that one is held.
                agreed=game is not None and seat.id in game.agreed,
                can=seated or _can(for_phone(who, now, seat.phone)),  # Only a question tells the seats apart.
            )
        return self._views


def _watcher(core: Core, now: Situation, shelf: tuple[ShelvedView, ...], *, asleep: bool) -> View:
    state, game, who = core.state, core.state.game, core.who
    cards = rules.seat_view(game, None) if game else _NO_CARDS
    progress = game.progress if game else _NO_PROGRESS
    gentle = HouseRule.GENTLE in progress.house_rules
    past = game.past if game else ()
    first, pile = progress.first_level, game.level.pile if game and game.turning and not game.over else None
    entries = state.open_entries().items()
    return View(
        phase=state.phase,
        round=state.round,
        level=progress.level,
        first_level=first if game else 0,
        levels=progress.levels,
        lives=progress.lives,
        shurikens=progress.shurikens,
        rewards={level: reward for level, reward in REWARDS.items() if first <= level <= progress.levels},
        face_down=progress.face_down,
        pile=cards.pile,
        pile_size=cards.pile_size,
        discards=cards.discards,
        cards_left=game.cards_left if game else 0,
        mistake=slip(state.mistake, gentle) if state.mistake else None,
        last_level=level_view(past[-1], gentle) if past else None,
        replay=levels_so_far(game) if game and game.over else (),
        reveal=reveal(pile, len(pile), game.cards_left, progress) if game and pile is not None else core.reveal,
        question=state.subject,
        about=state.question.about if state.question else (),
        offer=core.offer.subject if core.offer else None,
        players=tuple(_player(who, seat) for seat in state.seats),
        waiting=tuple(seat.name for seat in who.waiting),
        crowded_out=tuple(seat.name for seat in who.crowded_out()),
        shelf=shelf,
        can=_can(for_phone(who, now, None)),
        can_say=_can_say(now),
        deck=who.deck,
        ledger=tuple(EntryView(place, one.report, one.number) for place, one in entries if not one.struck),
        chore=_chore(game) if game and not state.question else None,
        house_rules=tuple(sorted(progress.house_rules if state.under_way else state.house_rules)),
        lesson=state.lesson.step if state.lesson else None,
        asleep=asleep,
        muted=not core.options.voiced,
    )


def _player(who: Company, seat: Seat) -> PlayerView:
    game = None if who.deck else who.state.game
    cards, ready = (len(game.hands.get(seat.id, ())), seat.id in game.ready) if game else (0, False)
    return PlayerView(seat.id, seat.name, cards, ready, who.is_here(seat), seat.bot, seat.eyes_free)


def _chore(game: Game) -> Literal["deal", "discard"] | None:
    if game.real is None or game.stage is not Stage.FOCUS:
        return None
    return "discard" if game.real.discarding else "deal" if game.real == RealCards() and not game.played else None


@lru_cache(maxsize=256)
def _can(now: Situation) -> tuple[str, ...]:
    return tuple(verb.message_type for verb in possible(now))


@lru_cache(maxsize=256)
def _can_say(now: Situation) -> tuple[str, ...]:
    """A start with too few players stays in `can`, since its refusal tells how to join. It is not worth suggesting."""
    useless = (Verb.START, Verb.BLIND, *[Verb.TEACH] * ("everyone_away" in now)) if "too_few" in now else ()
    return tuple(verb for verb in possible(now) if verb not in useless)
