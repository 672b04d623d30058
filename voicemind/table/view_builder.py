"""Builds each client's view. Cards reach it only through `rules.view`, finished levels and the last mistake."""

from functools import lru_cache

from msgspec.structs import replace

from voicemind import rules
from voicemind.commands import Verb
from voicemind.rules import Game, HouseRule, SeatView
from voicemind.rules.progress import REWARDS
from voicemind.rules.view import hand_of
from voicemind.table import chairs, shelf
from voicemind.table.actions.permissions import Role, Situation, possible, situation
from voicemind.table.live import Live, Sleep
from voicemind.table.shown import level_view, slip
from voicemind.table.view import PlayerView, ShelvedView, View

_NO_CARDS = SeatView((), {}, (), 0, ())
_NO_PROGRESS = rules.Progress(0, 0, 0, 0)


def views(live: Live) -> dict[int | None, View]:
    """Return every view by its phone, with the watcher's under None."""
    state, game = live.state, live.state.game
    now = situation(live)
    watcher = _watcher(live, now)
    seen: dict[int | None, View] = {None: watcher}
    for seat in state.bench:
        own = now._replace(own_shelved=live.is_here(seat) and bool(shelf.games_of(state, seat.phone)))
        seen[seat.phone] = replace(watcher, name=seat.name, benched=True, can=_can(Role.BENCHED, own))
    held = {held.card for held in live.arbiter.held}
    can = _can(Role.SEATED, now)
    for seat in state.seats:
        hand = hand_of(game, seat.id) if game else ()
        seen[seat.phone] = replace(
            watcher,
            you=seat.id,
            name=seat.name,
            hand=tuple(card for card in hand if card not in held),  # Only its owner may see that a card is held.
            agreed=game is not None and seat.id in game.agreed and seat in live.dealt_in(),
            can=can,
        )
    return seen


def _watcher(live: Live, now: Situation) -> View:
    state, game = live.state, live.state.game
    cards = rules.seat_view(game, None) if game else _NO_CARDS
    progress = game.progress if game else _NO_PROGRESS
    gentle = HouseRule.GENTLE in progress.house_rules
    past = game.past if game else ()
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
        reveal=live.reveal or (now.kind.called_so_far(game) if game else None),
        question=now.ask,
        about=state.question.about if state.question else (),
        agreed=False,
        offer=live.round.offer.awaited if live.round.offer else None,
        you=None,
        name=None,
        hand=(),
        players=_players(live, game if live.dealt_in() else None, cards),
        waiting=tuple(seat.name for seat in state.bench if live.is_here(seat)),
        benched=False,
        crowded_out=tuple(seat.name for seat in chairs.crowded_out(live)),
        shelf=tuple(
            ShelvedView(tuple(seat.name for seat in one.people()), one.game.progress.level) for one in state.shelf
        ),
        can=_can(Role.WATCHER, now),
        can_say=_can_say(now),
        deck=now.kind.deck(live),
        house_rules=tuple(sorted(progress.house_rules if state.under_way else state.house_rules)),
        lesson=state.lesson.step if state.lesson else None,
        asleep=live.sleep is not Sleep.AWAKE,
        muted=not live.options.voiced,
    )


def _players(live: Live, game: Game | None, cards: SeatView) -> tuple[PlayerView, ...]:
    return tuple(
        PlayerView(
            id=seat.id,
            name=seat.name,
            cards=cards.counts.get(seat.id, 0),
            ready=game is not None and seat.id in game.ready,
            connected=live.is_here(seat),
            bot=seat.bot,
            eyes_free=seat.eyes_free,
        )
        for seat in live.state.seats
    )


@lru_cache(maxsize=256)
def _can(role: Role, now: Situation) -> tuple[str, ...]:
    return tuple(verb.message_type for verb in possible(role, now))


@lru_cache(maxsize=256)
def _can_say(now: Situation) -> tuple[str, ...]:
    """A start with too few players stays in `can`, since its refusal tells how to join. It is not worth suggesting."""
    useless = () if now.enough else (Verb.START, Verb.BLIND)
    return tuple(verb for verb in possible(Role.VOICE, now) if verb not in useless)
