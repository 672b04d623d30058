"""What the hub answers when the table asks it something. It sees only what a watcher sees."""

import re
from collections.abc import Sequence
from typing import Protocol

from voicemind.commands import Fact, Intent, Verb
from voicemind.language.meanings import name_of
from voicemind.language.wording import Wording
from voicemind.lines import Line, Manner
from voicemind.narration.kinds import lines_of
from voicemind.table.questions import Subject
from voicemind.table.view import Phase, View

MOST_SUGGESTIONS = 7
_MARKS = {".": "dot", ":": "colon", "-": "dash"}
_DIGITS = re.compile(r"\d|\D+")
_WORTH_SUGGESTING = sorted((verb for verb in Verb if verb.row.help), key=lambda verb: verb.row.help or 0)


class Directions(Protocol):
    """How to reach the table from a phone."""

    code: str

    @property
    def address(self) -> str: ...


class Answers:
    def __init__(self, wording: Wording, directions: Directions) -> None:
        self._words = wording
        self._directions = directions

    def how_to_join(self) -> list[Line]:
        address, code = self._directions.address, self._directions.code
        return [
            self._dictated("lobby.how_to_join", "address", address, re.findall(r"[^\W_]+|[.:-]", address)),
            self._dictated("lobby.code", "code", code, re.findall(r"[^\W_]+", code)),  # Its marks need not be typed.
        ]

    def _dictated(self, key: str, field: str, written: str, parts: Sequence[str]) -> Line:
        """Return a line whose value is said part by part, and digit by digit: "one nine two, dot, one six eight"."""
        words = self._words

        def said(part: str) -> str:
            if part in _MARKS:
                return words.line(f"address.{_MARKS[part]}")
            return " ".join(words.language.spell(int(one)) if one.isdecimal() else one for one in _DIGITS.findall(part))

        spoken = words.line(key, **{field: ", ".join(map(said, parts))})
        return Line(words.line(key, **{field: written}), Manner.EXPLANATION, slowly=True, spoken=spoken)

    def phrase_for(self, verb: Verb, view: View) -> str:
        """Return what to say for the command at this table, where several phones need the plural."""
        several = lines_of(view).on_phones and sum(not player.bot for player in view.players) > 1
        if several and (verb is Verb.READY or (verb is Verb.YES and view.question is Subject.SHURIKEN)):
            return self._words.suggestion(f"{verb}_together")
        if verb is Verb.START and view.phase in (Phase.WON, Phase.LOST):
            return self._words.suggestion("play_again")
        return self._words.line("answer.help_card") if verb is Verb.CARD else self._words.suggestion(verb)

    def phrase_of(self, intent: Intent, view: View) -> str:
        """Return what to say for the command, with its topic or its number."""
        if intent.verb is Verb.SET:
            return self._words.line("dialogue.phrase.set", figure=self.figure(intent))
        if intent.verb is Verb.READY and intent.names:
            return self._words.line("dialogue.phrase.ready", names=self._words.listing(intent.names))
        if intent.verb is Verb.READY:  # A yes to this speaks for as many as the guess did.
            return self._words.suggestion(name_of(intent))
        if intent.verb is Verb.DECK or intent.number:
            return self._words.line(f"dialogue.phrase.{intent.verb}", count=intent.number)
        return self._words.suggestion(name_of(intent)) if intent.topic else self.phrase_for(intent.verb, view)

    def figure(self, intent: Intent) -> str:
        """Return the figure that a `set` command names, such as "4 lives"."""
        return self._words.count(str(intent.topic), intent.number or 0)

    def help(self, view: View) -> str:
        can = view.can_say
        idle = {Verb.BRING_BACK} if view.phase is Phase.PLAYING else {Verb.REFOCUS, Verb.CARD}
        if view.phase is not Phase.WON:
            idle.add(Verb.BLIND)
        if view.phase is Phase.FOCUS and not view.pile_size:  # It would be taken for an echo of the last level's.
            idle.add(Verb.LEVEL_COMPLETE)
        if Verb.TURN_OVER in can or not lines_of(view).takes_calls:
            idle.add(Verb.CARD)
        verbs = [verb for verb in _WORTH_SUGGESTING if verb in can and verb not in idle][:MOST_SUGGESTIONS]
        phrases = self._words.listing([self.phrase_for(verb, view) for verb in verbs], "or")
        return self._words.line("answer.help", phrases=phrases)

    def question(self, view: View) -> str:
        if view.question is Subject.SKIPPED and int(view.about[0]) > max(view.pile, default=0):
            return self._words.line("question.skipped_unseen", about=view.about[0])
        if view.question is Subject.CLAIM and not any(one.connected and not one.bot for one in view.players):
            return self._words.line("question.claim_alone", about=view.about[0])
        if view.question is not Subject.SHURIKEN:
            return self._words.line(f"question.{view.question}", about=self._words.listing(view.about or [""]))
        return self._words.line(lines_of(view).proposed, yes=self.phrase_for(Verb.YES, view))

    def status(self, topic: str | None, awaited: Sequence[str], view: View) -> str:
        words = self._words
        if topic == Fact.SETUP:
            return self._setup(view)
        if view.phase is Phase.LOBBY:
            return " ".join(filter(None, [lines_of(view).lobby(view, words), self.house_rules(view)]))
        if topic == Fact.NOT_READY:
            return self._not_ready(awaited, view)
        if topic in set(Fact):
            return self._fact(Fact(str(topic)), view)
        if view.phase in (Phase.WON, Phase.LOST):
            return words.line(f"answer.{view.phase}", level=view.level)
        parts = [self._fact(Fact.LEVEL, view), words.line("answer.supplies", **self.supplies(view))]
        if view.pile_size:
            parts.append(self._fact(Fact.LAST_CARD, view))
        if view.phase is Phase.FOCUS:
            parts.append(self._not_ready(awaited, view))
        elif view.phase is Phase.ASKING:
            parts.append(self.question(view))
        return " ".join(parts)

    def house_rules(self, view: View) -> str:
        """Return the line that names them, or nothing under the standard rules."""
        names = [self._words.line(f"house_rules.names.{rule}") for rule in view.house_rules]
        return self._words.line("game.house_rules", rules=self._words.listing(names)) if names else ""

    def supplies(self, view: View) -> dict[str, str]:
        return {
            "lives": self._words.count("lives", view.lives),
            "shurikens": self._words.count("shurikens", view.shurikens),
        }

    def _setup(self, view: View) -> str:
        words, bots = self._words, [player.name for player in view.players if player.bot]
        key = "answer.bots" if bots else "answer.no_bots"
        of_bots = words.line(key, names=words.listing(bots or [""]), count=len(bots))
        rules = self.house_rules(view) or words.line("answer.no_house_rules")
        return f"{lines_of(view).lobby(view, words)} {of_bots} {rules}"

    def _fact(self, fact: Fact, view: View) -> str:
        match fact:
            case Fact.LEVEL:
                return self._words.line("answer.level", level=view.level, levels=view.levels)
            case Fact.LIVES | Fact.SHURIKENS:
                return self._words.line(f"answer.{fact}", **self.supplies(view))
            case Fact.LAST_CARD:
                return self._last_card(view)
            case _:
                return self._cards_left(view)

    def _last_card(self, view: View) -> str:
        if view.pile:
            return self._words.line("answer.last_card", card=view.pile[-1])
        if view.pile_size:
            return self._words.line("answer.face_down", cards=self._words.count("cards", view.pile_size))
        if view.phase is Phase.FOCUS and view.last_level and view.last_level.pile and not view.discards:
            return self._words.line("answer.last_card", card=view.last_level.pile[-1])
        return self._words.line("answer.no_card")

    def _not_ready(self, awaited: Sequence[str], view: View) -> str:
        words = self._words
        match view.phase:
            case Phase.FOCUS:
                return lines_of(view).not_ready(awaited, words)
            case Phase.ASKING if awaited:
                return words.line("answer.not_voted", names=words.listing(awaited))
            case Phase.ASKING:
                return f"{words.line('answer.unanswered')} {self.question(view)}"
            case Phase.PLAYING:
                return words.line("answer.all_ready")
            case _:
                return words.line("refused.game_over")

    def _cards_left(self, view: View) -> str:
        words = self._words
        total = words.line("answer.cards_left", cards=words.count("cards", view.cards_left))
        holds = [words.line("answer.holds", name=one.name, count=one.cards) for one in view.players if one.cards]
        return f"{total} {words.listing(holds)}." if holds else total
