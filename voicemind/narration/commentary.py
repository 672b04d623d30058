"""The lines and cues for what the rules bring about."""

from collections.abc import Iterator, Sequence

from voicemind import rules
from voicemind.commands import Verb
from voicemind.language.wording import Wording
from voicemind.lines import Beat, Cue, Line, Manner, cut_in
from voicemind.narration.answers import Answers
from voicemind.narration.kinds import lines_of
from voicemind.rules import HouseRule, How, Played
from voicemind.rules.ledger import Report
from voicemind.table.events import Corrected, Event, News, OutOfOrder, PutAside, Recounted, Started, Turning
from voicemind.table.view import EntryView, Phase, PlayerView, View

MOST_READ_OUT = 3  # Of one hand's skipped cards. The caption lists them all.


class Commentary:
    """Words the rules' events. `view` is always the watcher's, after everything that came with the event."""

    def __init__(self, wording: Wording, answers: Answers) -> None:
        self._words = wording
        self._answers = answers
        self._players: tuple[PlayerView, ...] = ()
        self._names: dict[int | None, str] = {}
        self._entries: tuple[EntryView, ...] = ()
        self._gone: list[EntryView] = []

    def meet(self, view: View) -> None:
        """Note the players and the ledger, as an event may speak of what is gone from the view that comes with it."""
        self._names = {player.id: player.name for player in (*self._players, *view.players)}
        self._gone = [entry for entry in self._entries if entry not in view.ledger]
        self._players, self._entries = view.players, view.ledger

    def taken_out(self, news: News) -> str | None:
        """Return the line for an undo or a strike that names its entry, if the last view had that."""
        if news not in (News.UNDONE, News.STRUCK) or not self._gone:
            return None
        entry = self._gone[0]
        kind = "skipped" if entry.report is Report.MISTAKE and entry.number else entry.report
        return self._words.line(f"game.{news}", entry=self._words.line(f"page.entry.{kind}", number=entry.number))

    def on_play(self, event: Event, view: View) -> Iterator[Beat]:
        """Word what the players do within a level."""
        match event:
            case rules.Opened():
                yield from cut_in(Cue.OPEN, Line(self._words.line("game.open"), spoken=""))
            case rules.Laid(card=card) | rules.Discarded(card=card):
                yield Cue.CARD
                if card is not None:
                    yield Line(str(card), Manner.NUMBER)
            case rules.Paused():
                yield from cut_in(Cue.PAUSE, Line(self._words.line("game.paused"), aside=True))
            case rules.Mistake():
                yield from cut_in(Cue.MISTAKE, *self._mistake(event, view))
            case rules.Proposed() if view.question:
                yield from cut_in(Cue.VOTE, Line(self._answers.question(view)))
            case rules.Declined():
                yield from cut_in(Cue.PAUSE, self._line("shuriken.declined"))
            case rules.Thrown(discards):
                yield from cut_in(Cue.SHURIKEN, self.thrown(discards))
            case rules.Withdrew(discards=discards) if discards:
                yield self._line("game.discarded", cards=self._cards(discards))
            case rules.TurnedOver():
                yield from self.turned(event)

    def on_table(self, event: Event, view: View) -> Iterator[Beat]:
        """Word what the hub does with a game: dealing, shelving, turning a pile and mending the ledger."""
        match event:
            case Started():
                yield from self._started(view)
            case rules.Dealt():
                yield from self._dealt(view)
            case rules.Completed():
                yield from self._completed(event, view)
            case PutAside(names, level):
                key = "shelf.put_aside" if names else "shelf.put_aside_real"
                text = self._words.line(key, names=self._words.listing(names or [""]), level=level)
                yield Line(text, Manner.EXPLANATION if view.phase is Phase.PLAYING else Manner.NEWS)
            case Turning(None):
                yield self._line("turned.opening")
            case Turning(card):
                yield from (Cue.CARD, Line(str(card), Manner.NUMBER))
            case OutOfOrder(card, early):
                yield from cut_in(Cue.TOO_SOON, self._line("turned.below", card=card, early=early))
            case Corrected(card, wrong):
                yield from (Cue.CARD, self._line("game.corrected", card=card, wrong=wrong))
            case Recounted(players=True):
                yield self._line("game.recounted_players", players=view.deck)
            case Recounted():
                yield self._line("game.recounted", level=view.level, **self._answers.supplies(view))

    def _started(self, view: View) -> Iterator[Line]:
        words, kind = self._words, lines_of(view)
        who = {"names": words.listing([player.name for player in view.players] or [""]), "players": view.deck}
        key = "game.goal" if view.first_level == 1 else "game.late_goal"
        goal = words.line(key, first=view.first_level, levels=view.levels)
        yield Line(words.line(kind.started, goal=goal, **who, **self._answers.supplies(view)), aside=True)
        yield Line(self._answers.house_rules(view), aside=True)
        if kind.warning:
            yield self._line(kind.warning)

    def _dealt(self, view: View) -> Iterator[Line]:
        text = self._words.line("game.last_level" if view.level == view.levels else "game.level", level=view.level)
        kind = lines_of(view)
        if kind.deal:
            text += " " + self._words.line(kind.deal, cards=self._words.count("cards", view.level))
        yield Line(text)
        if view.level == view.first_level and view.phase is Phase.FOCUS:
            ready = self._answers.phrase_for(Verb.READY, view)
            yield Line(self._words.line(kind.how_to_begin, ready=ready, count=view.level), aside=True)

    def _completed(self, event: rules.Completed, view: View) -> Iterator[Beat]:
        text = self._words.line("game.completed", level=event.level)
        if event.reward:
            count = view.lives if event.reward is rules.Reward.LIFE else view.shurikens
            text += " " + self._words.line(f"game.reward_{event.reward}", count=count)
        if view.phase is not Phase.WON:
            yield Cue.LEVEL
        yield Line(text)

    def _mistake(self, event: rules.Mistake, view: View) -> Iterator[Line]:
        words = self._words
        if event.laid is None:
            yield Line(self.confessed(event, view))
        else:
            opening = words.line("mistake.too_soon", card=event.laid.card)
            caption, spoken = (f"{opening} {self.skipped(event.skipped, view, most)}" for most in (100, MOST_READ_OUT))
            yield Line(caption, spoken=None if spoken == caption else spoken)
        if view.lesson or view.phase is Phase.LOBBY or not event.lives:
            return
        yield self._line("mistake.lives", count=event.lives)
        level_goes_on = view.phase is Phase.FOCUS and (view.pile_size or event.laid is None)
        if level_goes_on and (key := lines_of(view).after_mistake):
            yield Line(self._words.line(key), aside=True)

    def confessed(self, event: rules.Mistake, view: View) -> str:
        """Word a mistake in which the hub does not know what came too soon."""
        opening = self._words.line("mistake.confessed")
        return f"{opening} {self.skipped(event.skipped, view)}" if event.skipped else opening

    def skipped(self, skipped: Sequence[Played], view: View, most: int = MOST_READ_OUT) -> str:
        words = self._words
        if HouseRule.GENTLE in view.house_rules or skipped[0].seat is None:
            return words.line(lines_of(view).unnamed, cards=self._cards(skipped), count=len(skipped))
        hands = []
        for seat in dict.fromkeys(one.seat for one in skipped):
            own = [one for one in skipped if one.seat == seat]
            key = "mistake.had" if len(own) <= most else "mistake.had_many"
            hands.append(words.line(key, name=self._names[seat], cards=self._cards(own), count=len(own)))
        return " ".join(f"{hand}." for hand in hands)

    def thrown(self, discards: Sequence[Played]) -> Line:
        if not discards:
            return self._line("shuriken.thrown_real")
        cards = [self._words.line("shuriken.whose", card=one.card, name=self._names[one.seat]) for one in discards]
        key = "shuriken.thrown" if len(cards) > 1 else "shuriken.thrown_one"
        return self._line(key, cards=self._words.listing(cards))

    def turned(self, event: rules.TurnedOver) -> Iterator[Beat]:
        early = [one for one in event.level.played if one.how is How.MISTAKE]
        if event.uncalled:
            yield self._line("turned.uncalled", count=event.uncalled)
        if not early:
            yield from [] if event.uncalled else [self._line("turned.in_order")]
            return
        yield Cue.MISTAKE
        yield self._line("turned.too_soon", cards=self._cards(early))
        if event.cost and event.lives:
            cost = self._words.line("turned.cost", cost=self._words.count("lives", event.cost))
            yield Line(f"{cost} {self._words.line('turned.left', count=event.lives)}")

    def turned_briefly(self, event: rules.TurnedOver) -> list[Beat]:
        """Return the verdict in one breath, the cost first, since the chime may soon cut it off."""
        early = [one for one in event.level.played if one.how is How.MISTAKE]
        if not event.cost:
            return [*self.turned(event)]
        cost = self._words.count("lives", event.cost)
        return [Cue.MISTAKE, self._line("turned.briefly", cost=cost, cards=self._cards(early))]

    def _cards(self, played: Sequence[Played]) -> str:
        return self._words.listing([one.card for one in played])

    def _line(self, key: str, **values: object) -> Line:
        return Line(self._words.line(key, **values))
