"""The host of the game: turns each update into lines and cues. It is never given a hand, so it cannot say one."""

from collections.abc import Iterator, Sequence

from voicemind import rules
from voicemind.commands import Adjustment, Fact, Intent, Talk, Verb
from voicemind.language.wording import Wording
from voicemind.lines import Beat, Cue, Hush, Line, Manner, cut_in
from voicemind.narration import lesson, prompts, recap, rulebook
from voicemind.narration.answers import Answers, Directions
from voicemind.narration.commentary import Commentary
from voicemind.narration.happenings import Happenings
from voicemind.narration.kinds import lines_of
from voicemind.storage.records import Record, Records
from voicemind.table.events import CutShort, Event, Hushed, News, Notice, Obeyed, Requested, RulesChanged, Started
from voicemind.table.standing import Standing
from voicemind.table.view import Phase, View

_STOPS_PLAY = {
    News.AWAY,
    News.SLOW_PHONE,
    News.UNCLEAR_CALL,
    News.UNDONE,
    News.DEALT_AGAIN,
    News.CARRY_ON,
    News.SAME_MISTAKE,
    News.QUIT,
    News.BROUGHT_BACK,
    News.SEAT_GIVEN_BACK,
}
_CAN_WAIT = {News.BENCHED, News.TABLE_FULL, News.NO_CHAIR, News.RENAMED, News.SAVE_MENDED}  # Until play stops.
_OF_HEARING = {News.MICROPHONE_LOST, News.MICROPHONE_BACK, News.HEARING_FAILED, News.HEARING_BACK}
_ASIDES = {News.SEATED, News.BACK, News.CARRY_ON, News.TURNING}


class Narrator:
    def __init__(self, wording: Wording, directions: Directions, records: Records | None = None) -> None:
        self._words = wording
        self._answers = Answers(wording, directions)
        self._commentary = Commentary(wording, self._answers)
        self._happenings = Happenings(wording, self._commentary)
        self._records = records
        self._last_said: list[Line] = []
        self._view: View | None = None  # The one that came with the last events.
        self._record: Record | None = None  # One that fell with the latest standing, until it has been told.

    def greeting(self, view: View) -> list[Beat]:
        if view.asleep or view.phase in (Phase.FOCUS, Phase.ASKING, Phase.PLAYING):
            return []
        self._last_said = [self._line(lines_of(view).hello)]
        return [*self._last_said]

    def at_limit(self) -> Line:
        """Return the line to say in place of the one after an `Adjustment`, when the voice can go no further."""
        return self._line("answer.at_limit")

    def narrate(self, events: Sequence[Event], view: View) -> list[Beat]:
        """Return the lines and cues for these events. `view` is the watcher's, after them."""
        self._words.can_say, self._words.asleep = view.can_say, view.asleep
        self._commentary.meet(view)
        cut_short = next((event for event in events if isinstance(event, CutShort)), None)
        untold = [*self._catch_up(cut_short, self._view or view)] if cut_short else []
        self._view = view
        self._happenings.note(events, view)
        if self._records and (standing := next((event for event in events if isinstance(event, Standing)), None)):
            self._record = self._records.broken_by(standing) or self._record
        # A new deal outdates all that was still to be said, but not the greeting that comes with it.
        beats: list[Beat] = [Hush()] if Started() in events else []
        for event in events:
            beats.extend(self._beats(event, view))
        if untold:  # Whatever has cut the story short must not cut off its result too.
            beats = [Hush(), *(beat for beat in (*untold, *beats) if not isinstance(beat, Hush))]
        beats = [beat for beat in beats if not isinstance(beat, Line) or self._is_worth_saying(beat)]
        if Obeyed() in events and not any(isinstance(beat, Line) for beat in beats):
            beats.append(self._line("news.noted"))
        self._last_said = [beat for beat in beats if isinstance(beat, Line) and beat.spoken != ""] or self._last_said
        return beats

    def _catch_up(self, reveal: CutShort, view: View) -> Iterator[Beat]:
        self._happenings.note(reveal.untold, view)
        for event in reveal.untold:
            if isinstance(event, rules.TurnedOver):
                yield from self._commentary.turned_briefly(event)
            else:
                yield from self._beats(event, view)

    def _is_worth_saying(self, line: Line) -> bool:
        return bool(line.text) and not (self._words.brief and line.aside)

    def _beats(self, event: Event, view: View) -> Iterator[Beat]:
        """Offer the event to each part of the narration. A part yields nothing for an event that is not its own."""
        yield from self._commentary.on_play(event, view)
        yield from self._commentary.on_table(event, view)
        yield from prompts.beats(event, view, self._words, self._answers)
        yield from lesson.beats(event, view, self._words)
        match event:
            case Notice():
                yield from self._notice(event, view)
            case Requested():
                yield from self._answer(event, view)
            case RulesChanged():
                yield from self._rules_changed(event)
            case Hushed():
                yield Hush()
            case rules.Completed() if view.phase is not Phase.WON:
                yield from self._highlight(view)
            case rules.Won():
                yield Cue.WON
                yield from [self._line("game.won", levels=view.levels - view.first_level + 1), *self._highlight(view)]
                yield self._aside("game.won_next")
            case rules.Lost():
                yield Cue.LOST
                yield from [self._line("game.lost", level=view.level), *self._highlight(view)]
                gentle = rules.HouseRule.GENTLE in view.house_rules
                yield self._aside("game.lost_next_gentle" if gentle else "game.lost_next")

    def _highlight(self, view: View) -> list[Line]:
        """Return the one best thing about what has just ended, which is a record if one fell."""
        record, self._record = self._record, None
        text = recap.record(record, view, self._words) if record else recap.highlight(view, self._words)
        return [Line(text, aside=True)] if text else []

    def _notice(self, notice: Notice, view: View) -> Iterator[Beat]:
        news, names = notice.news, notice.names or ("",)
        if view.asleep and news in _OF_HEARING:
            return
        if news in _STOPS_PLAY:
            yield from cut_in(Cue.PAUSE)
        elif news in (News.SEATED, News.BOT_ADDED, News.DEALT_IN):
            yield Cue.JOIN
        text = self._commentary.taken_out(news) or self._words.line(
            f"news.{news}",
            names=self._words.listing(names),
            name=names[0],
            other=names[-1],
            count=len(names),
            level=view.level,
        )
        yield Line(text, Manner.EXPLANATION if news in _CAN_WAIT else Manner.NEWS, aside=news in _ASIDES)
        inviting = view.phase is Phase.LOBBY and lines_of(view).on_phones
        if inviting and news in (News.SEATED, News.BOT_ADDED):
            if len(view.players) == 2:
                yield self._aside("lobby.can_start")
            offer = Line(self._words.line("lobby.offer_lesson"), aside=True, invites=Intent(Verb.TEACH))
            is_new = news is News.SEATED and self._records and not self._records.knows(names[0])
            if is_new and offer not in self._last_said:
                yield offer
        elif inviting and news is News.AWAKE and not view.players:
            yield from self._answers.how_to_join()

    def _answer(self, request: Requested, view: View) -> Iterator[Beat]:
        intent = request.intent
        playing = view.phase is Phase.PLAYING
        if not playing or intent.topic == Talk.ENOUGH:
            yield Hush()
        match intent.verb:
            case Verb.REPEAT if self._last_said:
                yield from self._last_said
            case Verb.STATUS if intent.topic == Fact.HAPPENED:
                yield Line(self._happenings.latest)
            case Verb.STATUS | Verb.REPEAT:
                yield Line(self._answers.status(intent.topic, request.awaited, view))
            case Verb.HELP:
                yield Line(self._answers.help(view))
            case Verb.RULES if intent.topic:
                yield Line(rulebook.rule(intent.topic, view, self._words))
            case Verb.RULES | Verb.HOW_TO_JOIN:
                yield from [self._line("answer.later")] if playing else []
                yield from rulebook.rules(self._words) if intent.verb is Verb.RULES else self._answers.how_to_join()
            case Verb.REVIEW:
                yield Line(recap.review(request.levels, view, self._words))
            case Verb.VOICE:
                yield from self._adjust(str(intent.topic))

    def _adjust(self, topic: str) -> Iterator[Beat]:
        if topic in set(Adjustment):
            yield Adjustment(topic)
        elif topic != Talk.ENOUGH:
            self._words.brief = topic == Talk.LESS
        yield self._line(f"answer.{topic}")

    def _rules_changed(self, event: RulesChanged) -> Iterator[Line]:
        if event.rule is None:
            yield self._line("house_rules.standard")
            return
        name = self._words.line(f"house_rules.names.{event.rule}")
        yield self._line("house_rules.on" if event.on else "house_rules.off", rule=name)
        if event.on:
            yield self._aside(f"house_rules.about.{event.rule}")

    def _aside(self, key: str) -> Line:
        return Line(self._words.line(key), aside=True)

    def _line(self, key: str, **values: object) -> Line:
        return Line(self._words.line(key, **values))
