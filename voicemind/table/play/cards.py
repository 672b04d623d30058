"""Laying cards by tap and by call, taking a call back, and throwing a shuriken."""

from voicemind import rules
from voicemind.commands import Command, Source, Verb
from voicemind.rules import Refused, deal, in_focus
from voicemind.table.core import NEVER, Core, Part, RoundEnded, Signal
from voicemind.table.events import News, Notice, Probe
from voicemind.table.play.arbiter import Arbiter, Land, Wait
from voicemind.table.view import Phase

SAID_WHILE_TAPPING = 1.5  # Seconds. People say their card as they tap it, and the tap comes first.


class Cards(Part):
    def __init__(self, core: Core, arbiter: Arbiter) -> None:
        super().__init__(core)
        self.handlers = {Verb.CARD: self._lay, Verb.UNDO: self._undo, Verb.SHURIKEN: self._shuriken}
        self._arbiter = arbiter
        self._landed: dict[int | None, float] = {}  # When each card was last laid.
        self._until: float | None = None

    def on(self, signal: Signal) -> None:
        core = self._core
        match signal:
            case rules.Laid(card=card):
                self._landed[card] = core.now
            case RoundEnded():
                self._arbiter.clear()
            case rules.Opened() if core.who.dealt_in and (probe := self._arbiter.open(core.now)):
                core.emit(probe)

    def tick(self) -> None:
        """Carry out the arbiter's verdicts."""
        core, arbiter, self._until = self._core, self._arbiter, None
        while core.state.phase is Phase.PLAYING and self._until is None:
            match arbiter.settle(core.game.hands, core.state.seats, core.now) or arbiter.watch_face_down(core.now):
                case Land(cards):
                    landing = rules.LayTogether(frozenset(held.card for held in cards), core.stamp)
                    core.move(landing, called=any(held.called for held in cards))
                case Notice() as why:
                    core.pause()
                    core.emit(why)
                case Probe() as probe:
                    core.emit(probe)
                case Wait(until):
                    self._until = until
                case None:
                    break
        core.held = {held.card: held.began for held in arbiter.held}

    def due(self) -> float | None:
        return self._until

    def _lay(self, command: Command) -> None:
        core, game, card = self._core, self._core.game, command.intent.number
        if command.spoken and game.progress.face_down:
            raise Refused("face_down")
        just_tapped = command.began < self._landed.get(card, NEVER) + SAID_WHILE_TAPPING and card in game.level.pile
        if command.source is Source.MICROPHONE and (card in core.held or just_tapped):
            return
        seats = core.who.people if command.spoken else filter(None, [core.state.seat_of(command.phone)])
        lowest = {next((own for own in game.hands[seat.id] if own not in core.held), 0): seat for seat in seats}
        if not card or (seat := lowest.get(card)) is None:
            raise Refused("say_again" if command.spoken else "not_lowest")
        if game.progress.face_down:
            core.move(rules.Lay(seat.id, card, core.stamp, self._arbiter.lay_face_down(card, seat, core.now)))
        else:
            self._arbiter.hold(card, seat, command.began, core.now, called=command.spoken)
            self.tick()  # Most cards land at once, which spares the other parts a round.

    def _undo(self, _command: Command) -> None:
        """Take the last call back. If it showed cards other than itself, deal the level again."""
        core, before, after = self._core, self._core.state.undo, self._core.game
        assert before is not None
        played = after.past[-1].played if len(after.past) > len(before.past) else after.played
        shown = len(played) > len(before.played) + 1
        game = deal(before, core.chance) if shown else in_focus(before)
        core.change(game=game, question=None, undo=None, mistake=None, new_round=True)
        core.tell(News.DEALT_AGAIN if shown else News.UNDONE)

    def _shuriken(self, command: Command) -> None:
        """Propose one, or agree to it. A tap speaks for its own seat, and a voice for all but the eyes-free ones."""
        core, who = self._core, self._core.who
        agreeing = [] if command.spoken else [seat for seat in who.dealt_in if seat.phone == command.phone]
        if not command.confirmed:
            core.move(rules.Propose())
            agreeing += who.away  # They hold no cards, or there would be no vote, and so have nothing to lose.
        elif command.spoken:
            if untapped := [seat for seat in who.awaited() if seat.eyes_free and len(who.people) > 1]:
                core.tell(News.WAITING_FOR_VOTE, *untapped)
            agreeing = [seat for seat in who.awaited() if seat not in untapped]
        for seat in agreeing:
            core.move(rules.Agree(seat.id))
