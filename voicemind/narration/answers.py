"""What the hub answers when the table asks it something. It sees only what a watcher sees."""

from collections.abc import Sequence
from typing import Protocol

from voicemind.commands import Fact, Verb
from voicemind.language.wording import Wording
from voicemind.lines import Line, Manner
from voicemind.table.view import Ask, Phase, View

MOST_SUGGESTIONS = 7
# What "help" offers, the most useful first. Each is named in the language file's `[suggest]` as the verb is.
_WORTH_SUGGESTING = (
    Verb.YES,
    Verb.NO,
    Verb.START,
    Verb.READY,
    Verb.CARD,
    Verb.UNDO,
    Verb.SKIP,
    Verb.GO_ON,
    Verb.TURN_OVER,
    Verb.MISTAKE,
    Verb.LEVEL_COMPLETE,
    Verb.REFOCUS,
    Verb.SHURIKEN,
    Verb.BLIND,
    Verb.REVIEW,
    Verb.TEACH,
    Verb.ADD_BOT,
    Verb.STATUS,
    Verb.HOW_TO_JOIN,
    Verb.RULES,
    Verb.REPEAT,
)


class Directions(Protocol):
    """How to reach the table from a phone."""

    code: str

    @property
    def address(self) -> str: ...

    def spoken_address(self, wording: Wording) -> str: ...

    def spoken_code(self, wording: Wording) -> str: ...


class Answers:
    def __init__(self, wording: Wording, directions: Directions) -> None:
        self._words = wording
        self._directions = directions

    def how_to_join(self) -> list[Line]:
        words, directions = self._words, self._directions
        return [
            Line(
                words.line("lobby.how_to_join", address=directions.address),
                Manner.EXPLANATION,
                slowly=True,
                spoken=words.line("lobby.how_to_join", address=directions.spoken_address(words)),
            ),
            Line(
                words.line("lobby.code", code=directions.code),
                Manner.EXPLANATION,
                slowly=True,
                spoken=words.line("lobby.code", code=directions.spoken_code(words)),
            ),
        ]

    def phrase_for(self, verb: Verb, view: View) -> str:
        """What to say for it at this table, where several phones need the plural."""
        several = view.deck is None and sum(not player.bot for player in view.players) > 1
        if several and (verb is Verb.READY or (verb is Verb.YES and view.question is Ask.SHURIKEN)):
            return self._words.suggestion(f"{verb}_together")
        if verb is Verb.START and view.phase in (Phase.WON, Phase.LOST):
            return self._words.suggestion("play_again")
        return self._words.line("answer.help_card") if verb is Verb.CARD else self._words.suggestion(verb)

    def help(self, can: Sequence[str], view: View) -> str:
        idle = set() if view.phase is Phase.WON else {Verb.BLIND}
        if view.phase is not Phase.PLAYING:
            idle |= {Verb.REFOCUS, Verb.CARD}
        if view.face_down and (view.deck is None or Verb.TURN_OVER in can):
            idle.add(Verb.CARD)
        verbs = [verb for verb in _WORTH_SUGGESTING if verb in can and verb not in idle][:MOST_SUGGESTIONS]
        phrases = self._words.listing([self.phrase_for(verb, view) for verb in verbs], "or")
        return self._words.line("answer.help", phrases=phrases)

    def question(self, view: View) -> str:
        if view.question is not Ask.SHURIKEN:
            return self._words.line(f"question.{view.question}", about=self._words.listing(view.about or [""]))
        key = "shuriken.proposed_real" if view.deck else "shuriken.proposed"
        return self._words.line(key, yes=self.phrase_for(Verb.YES, view))

    def status(self, topic: str | None, view: View) -> str:
        words = self._words
        if view.phase is Phase.LOBBY:
            return self._lobby(view)
        if topic in set(Fact):
            return self._fact(Fact(str(topic)), view)
        if view.phase in (Phase.WON, Phase.LOST):
            return words.line(f"answer.{view.phase}", level=view.level)
        parts = [self._fact(Fact.LEVEL, view), words.line("answer.supplies", **self.supplies(view))]
        if view.pile_size:
            parts.append(self._fact(Fact.LAST_CARD, view))
        if view.phase is Phase.FOCUS:
            parts.append(self._fact(Fact.NOT_READY, view))
        elif view.phase is Phase.ASKING:
            parts.append(self.question(view))
        return " ".join(parts)

    def supplies(self, view: View) -> dict[str, str]:
        return {
            "lives": self._words.count("lives", view.lives),
            "shurikens": self._words.count("shurikens", view.shurikens),
        }

    def _lobby(self, view: View) -> str:
        if view.deck:
            return self._words.line("answer.real_lobby", players=view.deck)
        if names := [player.name for player in view.players]:
            return self._words.line("answer.seated", names=self._words.listing(names))
        return self._words.line("answer.nobody")

    def _fact(self, fact: Fact, view: View) -> str:
        match fact:
            case Fact.LEVEL:
                return self._words.line("answer.level", level=view.level, levels=view.levels)
            case Fact.LIVES | Fact.SHURIKENS:
                return self._words.line(f"answer.{fact}", **self.supplies(view))
            case Fact.LAST_CARD:
                return self._last_card(view)
            case Fact.NOT_READY:
                return self._not_ready(view)
            case Fact.CARDS_LEFT:
                return self._cards_left(view)

    def _last_card(self, view: View) -> str:
        if view.pile:
            return self._words.line("answer.last_card", card=view.pile[-1])
        if view.pile_size:
            return self._words.line("answer.face_down", cards=self._words.count("cards", view.pile_size))
        if view.phase is Phase.FOCUS and view.last_level and view.last_level.pile and not view.discards:
            return self._words.line("answer.last_card", card=view.last_level.pile[-1])
        return self._words.line("answer.no_card")

    def _not_ready(self, view: View) -> str:
        if view.phase in (Phase.WON, Phase.LOST):
            return self._words.line("refused.game_over")
        if view.deck and view.phase is not Phase.PLAYING:
            return self._words.line("answer.not_ready_real")
        if not view.deck and (names := [player.name for player in view.players if not player.ready]):
            return self._words.line("answer.not_ready", names=self._words.listing(names))
        return self._words.line("answer.all_ready")

    def _cards_left(self, view: View) -> str:
        words = self._words
        total = words.line("answer.cards_left", cards=words.count("cards", view.cards_left))
        holds = [words.line("answer.holds", name=one.name, count=one.cards) for one in view.players if one.cards]
        return f"{total} {words.listing(holds)}." if holds else total
