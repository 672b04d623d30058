"""Builds each client's view. Cards reach it only through `rules.view`, finished levels and the last mistake."""

from collections.abc import Mapping
from functools import lru_cache
from typing import Literal

from msgspec.structs import replace

from voicemind import rules
from voicemind.commands import Verb
from voicemind.rules import Game, HouseRule, SeatView, Stage
from voicemind.rules.game import RealCards
from voicemind.rules.progress import REWARDS
from voicemind.rules.view import hand_of
from voicemind.table.company import Company
from voicemind.table.core import Core
from voicemind.table.permissions import Role, Situation, for_phone, possible, situation
from voicemind.table.state import LISTED, SavedGame
from voicemind.table.view import EntryView, PlayerView, ShelvedView, View
from voicemind.table.views.shown import level_view, reveal, slip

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
            self._shelf, self._listed = state.shelf, tuple(map(_shelved, state.shelf[:LISTED]))
        now = situation(who, core.offer)
        watcher = _watcher(core, now, self._listed, asleep=asleep)
        self._sources, self._views = sources, {None: watcher}
        for seat in state.bench:
            can = _can(*for_phone(who, now, seat.phone)) if who.is_here(seat) else ()
            self._views[seat.phone] = replace(watcher, name=seat.name, benched=True, can=can)
        for seat in state.seats:
            hand = hand_of(game, seat.id) if game else ()
            self._views[seat.phone] = replace(
                watcher,
                you=seat.id,
                name=seat.name,
                hand=tuple(card for card in hand if card not in core.held),  # Only its owner may see that one is held.
                agreed=game is not None and seat.id in game.agreed,
                can=_can(*for_phone(who, now, seat.phone)),
            )
        return self._views


def _watcher(core: Core, now: Situation, shelf: tuple[ShelvedView, ...], *, asleep: bool) -> View:
    state, game, who = core.state, core.state.game, core.who
    cards = rules.seat_view(game, None) if game else _NO_CARDS
    progress = game.progress if game else _NO_PROGRESS
    gentle = HouseRule.GENTLE in progress.house_rules
    past = game.past if game else ()
    called = game.level.pile if game and now.turning and now.under_way else None  # Of a face-down pile of real cards.
    return View(
        phase=now.phase,
        round=state.round,
        level=progress.level,
        first_level=progress.first_level if game else 0,
        levels=progress.levels,
        lives=progress.lives,
        shurikens=progress.shurikens,
        rewards={
            level: reward for level, reward in REWARDS.items() if progress.first_level <= level <= progress.levels
        },
        face_down=progress.face_down,
        pile=cards.pile,
        pile_size=cards.pile_size,
        discards=cards.discards,
        cards_left=game.cards_left if game else 0,
        mistake=slip(state.mistake, gentle) if state.mistake else None,
        last_level=level_view(past[-1], gentle) if past else None,
        replay=tuple(level_view(level, gentle) for level in past) if game and game.over else (),
        reveal=reveal(called, len(called), game.cards_left, progress) if game and called is not None else core.reveal,
        question=now.asked,
        about=state.question.about if state.question else (),
        agreed=False,
        offer=now.offer,
        you=None,
        name=None,
        hand=(),
        players=_players(who, None if who.deck else game, cards),
        waiting=tuple(seat.name for seat in who.waiting),
        benched=False,
        crowded_out=tuple(seat.name for seat in who.crowded_out()),
        shelf=shelf,
        can=_can(Role.WATCHER, now),
        can_say=_can_say(now),
        deck=who.deck,
        ledger=tuple(
            EntryView(place, one.report, one.number) for place, one in state.open_entries().items() if not one.struck
        ),
        chore=_chore(game) if game and not state.question else None,
        house_rules=tuple(sorted(progress.house_rules if state.under_way else state.house_rules)),
        lesson=state.lesson.step if state.lesson else None,
        asleep=asleep,
        muted=not core.options.voiced,
    )


def _players(who: Company, game: Game | None, cards: SeatView) -> tuple[PlayerView, ...]:
    return tuple(
        PlayerView(
            id=seat.id,
            name=seat.name,
            cards=cards.counts.get(seat.id, 0),
            ready=game is not None and seat.id in game.ready,
            connected=who.is_here(seat),
            bot=seat.bot,
            eyes_free=seat.eyes_free,
        )
        for seat in who.state.seats
    )


def _shelved(saved: SavedGame) -> ShelvedView:
    return ShelvedView(tuple(seat.name for seat in saved.people()), saved.game.progress.level)


def _chore(game: Game) -> Literal["deal", "discard"] | None:
    if game.real is None or game.stage is not Stage.FOCUS:
        return None
    return "discard" if game.real.discarding else "deal" if game.real == RealCards() and not game.played else None


@lru_cache(maxsize=256)
def _can(role: Role, now: Situation) -> tuple[str, ...]:
    return tuple(verb.message_type for verb in possible(role, now))


@lru_cache(maxsize=256)
def _can_say(now: Situation) -> tuple[str, ...]:
    """A start with too few players stays in `can`, since its refusal tells how to join. It is not worth suggesting."""
    useless = () if now.enough else (Verb.START, Verb.BLIND)
    return tuple(verb for verb in possible(Role.VOICE, now) if verb not in useless)
