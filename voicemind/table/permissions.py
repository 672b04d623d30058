"""Who may send each command, and when. Refusals, the page's buttons, "help" and hearing all read this one table.

A *situation* is the set of facts that hold just now. Most facts hinder some command, and are named after the refusal
that they cause. Where several cause the same refusal, a word after a slash tells them apart.
"""

from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from voicemind.commands import Intent, Verb
from voicemind.rules import HouseRule, How
from voicemind.table.company import Company
from voicemind.table.questions import TAKE_A_HAND, Question, Subject
from voicemind.table.view import Phase

Situation = frozenset[str]


def public_facts(phase: Phase, asked: Subject | None, *, real_cards: bool) -> dict[str, object]:
    """Return the facts that follow from what anyone in the room knows, each with whether it holds."""
    under_way = phase in (Phase.FOCUS, Phase.PLAYING, Phase.ASKING)
    return {
        "no_game": phase is Phase.LOBBY,
        "game_over": phase in (Phase.WON, Phase.LOST),
        "under_way": under_way,
        "rules_fixed": under_way,
        "already_open": phase is not Phase.FOCUS,
        "not_open": phase is not Phase.PLAYING and not real_cards,
        "not_in_play": phase is Phase.PLAYING,
        "answer_first": asked,
        "answer_first/but_vote": asked not in (None, Subject.SHURIKEN),
        "answer_first/but_skipped": asked not in (None, Subject.SKIPPED),
        "voting": asked is Subject.SHURIKEN,
        "doubting": asked is Subject.SKIPPED,
        "not_real_cards": not real_cards,
        "real_cards": real_cards,
        "deal_real": real_cards,
        "no_seat/own": True,  # Until `for_phone` knows better.
    }


@lru_cache(maxsize=1)  # The views need it after each change, and the next command needs the same.
def situation(who: Company, offer: Question | None) -> Situation:
    """Return the situation for a voice."""
    state, game, phase, lesson = who.state, who.state.game, who.state.phase, who.state.lesson
    offered, entries = offer and offer.subject, state.open_entries().values()
    crowded = who.crowded_out() and HouseRule.BIG_TABLE not in state.house_rules
    contested = state.under_way and not (lesson or who.deserted)
    facts = public_facts(phase, state.subject, real_cards=bool(who.deck)) | {
        "under_way/with_players": contested,
        "under_way/played_on": contested and not state.resumed,
        "under_way/not_abandoned": not who.abandoned,
        "unguarded": state.under_way and (state.resumed or not contested),  # It may be put away with no question.
        "unguarded/quit": lesson or not state.under_way,
        "answer_first/with_players": state.asked and not who.deserted,
        "nothing_asked": not state.asked and offered in (None, Subject.SENTENCE, Subject.HOW_MANY),
        "no_shuriken": not (game and game.progress.shurikens),
        "nothing_to_review": not (game and (game.past or any(one.how is How.MISTAKE for one in game.played))),
        "nothing_to_undo": all(entry.struck for entry in state.ledger.entries) if state.ledger else not state.undo,
        "nothing_to_undo/no_card": not any(entry.card for entry in entries),
        "no_such_entry": all(entry.struck for entry in entries),
        "face_up": not (game and game.progress.face_down),
        "turning": game and game.turning,
        "turning/in_play": game and game.turning and phase is not Phase.FOCUS,
        "in_lesson": lesson,
        "in_lesson/not_alone": lesson and not who.alone,
        "no_lesson": not lesson,
        "no_lesson/nor_just_now": not lesson and offered is not Subject.REAL_GAME,
        "rules_fixed/all_fit": state.under_way and not crowded,
        "standard": not state.house_rules,
        "shelf_empty": not state.shelf,
        "too_few": not who.can_start(),
        "alone": who.alone,
        "phone_away": who.missed,
        "nobody_away": who.deck or not who.away,
        "everyone_away": who.deserted,
        "table_full": crowded and not who.promised,
        "nobody_waiting": not who.promised,
        "mid_level": not who.may_deal_in(),
        "no_room_for_bot": not who.has_room_for_bot(),
        "no_bot": len(who.people) == len(state.seats),
    }
    return frozenset([fact for fact, holds in facts.items() if holds])


def for_phone(who: Company, now: Situation, phone: int | None) -> Situation:
    """Return the situation for a tap from this phone. With real cards, any page counts as a player's."""
    question = who.state.question
    if seat := who.state.seat_of(phone):
        # The one player who is left has nobody else to ask, but must at least sit in a seat of their own.
        own = question and question.asker == phone and question.subject in TAKE_A_HAND
        barred = own and (seat.owner or len(who.people) - len(who.away) > 1)
        return now - {"no_seat/own"} | ({"has_seat", "own_question"} if barred else {"has_seat"})
    if not who.state.benched(phone):
        return now if who.deck else now | {"no_seat"}
    outside = not (who.deck or who.deserted)
    facts = {
        "benched": not who.deck,
        "benched/with_players": outside,
        "benched/no_own_game": outside and not who.shelved(phone),
        "own_question": question and (not who.deck or question.asker == phone),
    }
    return now - {"no_seat/own"} | {fact for fact, holds in facts.items() if holds}


def meant(now: Situation, intent: Intent) -> Intent:
    """Return what the intent means on phones, where the hub sees a mistake for itself and cannot mishear a hand.

    Of "stop, I had thirty" only the stop matters. "No, thirteen" is a no, or takes back the card that was called.
    """
    if intent.verb is Verb.HAD and "not_real_cards" in now:
        return replace(intent, verb=Verb.REFOCUS, number=None)
    if intent.verb is Verb.CORRECT and "not_real_cards" in now:
        return Intent(Verb.NO) if "answer_first" in now else intent if "nothing_to_undo" in now else Intent(Verb.UNDO)
    return intent


class Permission(NamedTuple):
    hindrances: str  # The first of these facts that holds gives the refusal.
    unanswered: str = ""  # People say "yes" and "wait" to each other all the time. Overheard, these get no answer.
    final: str = ""  # While this holds it would spend or end something, so a guess at it is only asked about.
    hidden: str = ""  # While this holds it is allowed, but not worth a button.


_PLAYERS, _NEWCOMERS = "no_seat benched", "no_seat benched/with_players"
_IN_A_GAME = f"{_PLAYERS} no_game game_over"
_GOING, _ON_PHONES = f"{_IN_A_GAME} answer_first", f"{_PLAYERS} real_cards"
_REPORTING = f"{_IN_A_GAME} not_real_cards answer_first/but_skipped"

PERMISSIONS = dict.fromkeys(Verb, Permission(_PLAYERS)) | {
    Verb.READY: Permission(f"{_GOING} already_open alone", "already_open"),
    Verb.CARD: Permission(f"{_GOING} not_open", "no_game game_over"),
    Verb.REFOCUS: Permission(_IN_A_GAME, "no_game game_over"),
    Verb.SHURIKEN: Permission(
        f"{_IN_A_GAME} answer_first/but_vote no_shuriken phone_away turning alone", final="voting", hidden="voting"
    ),
    Verb.YES: Permission(f"{_NEWCOMERS} nothing_asked own_question", "nothing_asked"),
    Verb.NO: Permission(f"{_NEWCOMERS} nothing_asked", "nothing_asked", final="doubting"),
    Verb.UNDO: Permission(f"{_PLAYERS} nothing_to_undo"),
    Verb.REVIEW: Permission(f"{_PLAYERS} not_in_play nothing_to_review"),
    # Which game is on the table.
    Verb.START: Permission(f"{_NEWCOMERS} under_way/played_on", final="unguarded"),
    Verb.NEW_GAME: Permission(f"{_NEWCOMERS} answer_first/with_players", final="unguarded"),
    Verb.FRESH_TABLE: Permission(f"{_NEWCOMERS} no_game game_over under_way/not_abandoned", final="under_way"),
    Verb.BLIND: Permission(f"{_PLAYERS} under_way/with_players", final="unguarded"),
    Verb.DECK: Permission(f"{_PLAYERS} under_way/played_on", final="unguarded"),
    Verb.QUIT: Permission(f"{_PLAYERS} no_game answer_first", final="unguarded/quit"),
    Verb.BRING_BACK: Permission("no_seat benched/no_own_game shelf_empty answer_first/with_players", final="under_way"),
    Verb.TEACH: Permission(f"{_NEWCOMERS} in_lesson under_way/with_players", final="unguarded"),
    Verb.TRY_AGAIN: Permission(f"{_PLAYERS} no_lesson/nor_just_now answer_first alone"),
    Verb.SKIP: Permission(f"{_PLAYERS} no_lesson", final="under_way"),
    Verb.HOUSE_RULE: Permission(f"{_PLAYERS} in_lesson rules_fixed/all_fit"),
    Verb.STANDARD_RULES: Permission(f"{_PLAYERS} in_lesson rules_fixed", hidden="standard"),
    # Who sits at it.
    **dict.fromkeys((Verb.LEAVE, Verb.RENAME, Verb.EYES_FREE), Permission("no_seat/own")),
    Verb.CLAIM: Permission("no_seat/own has_seat no_game game_over answer_first nobody_away"),
    Verb.GO_ON: Permission(f"{_GOING} nobody_away everyone_away"),
    Verb.DEAL_IN: Permission(f"{_GOING} in_lesson deal_real table_full nobody_waiting mid_level", final="under_way"),
    Verb.ADD_BOT: Permission(f"{_ON_PHONES} in_lesson/not_alone answer_first no_room_for_bot", final="under_way"),
    Verb.REMOVE_BOT: Permission(f"{_ON_PHONES} in_lesson answer_first no_bot", final="under_way"),
    # Real cards.
    Verb.MISTAKE: Permission(_REPORTING, "no_game game_over not_real_cards"),
    Verb.HAD: Permission(_REPORTING, "no_game game_over answer_first already_called nothing_skipped"),
    Verb.LEVEL_COMPLETE: Permission(f"{_IN_A_GAME} not_real_cards answer_first", "not_real_cards"),
    Verb.TURN_OVER: Permission(f"{_IN_A_GAME} not_real_cards answer_first face_up turning/in_play", "turning"),
    Verb.CORRECT: Permission(f"{_PLAYERS} not_real_cards nothing_to_undo/no_card", "not_real_cards already_called"),
    Verb.STRIKE: Permission(f"{_PLAYERS} not_real_cards no_such_entry"),
    Verb.SET: Permission(f"{_PLAYERS} no_game not_real_cards answer_first", "no_game not_real_cards answer_first"),
}


@lru_cache(maxsize=1024)
def obstacle(verb: Verb, now: Situation) -> str | None:
    """Return the reason why this cannot be done, or None if it can."""
    return next((fact.partition("/")[0] for fact in PERMISSIONS[verb].hindrances.split() if fact in now), None)


def possible(now: Situation) -> tuple[Verb, ...]:
    """Return the commands that are allowed and would also make a difference."""
    return tuple(verb for verb in Verb if PERMISSIONS[verb].hidden not in now and obstacle(verb, now) is None)
