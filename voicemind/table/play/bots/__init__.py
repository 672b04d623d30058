"""Teammates that the hub plays itself."""

from collections.abc import Callable, Mapping

from voicemind.commands import Command, Source
from voicemind.table.core import Core, Part
from voicemind.table.play.bots.bot import Bot
from voicemind.table.view import View

NewBot = Callable[[], Bot]


class Bots(Part):
    def __init__(self, core: Core, new_bot: NewBot) -> None:
        super().__init__(core)
        self._new_bot = new_bot
        self._bots: dict[int, Bot] = {}  # By phone.
        self._shown: Mapping[int | None, View] = {}

    def next_command(self, views: Mapping[int | None, View]) -> Command | None:
        """Show each bot its view, and return the command that is most overdue."""
        now = self._core.now
        if views is not self._shown:
            phones = (seat.phone for seat in self._core.state.seats if seat.bot)
            self._shown, self._bots = views, {phone: self._bots.get(phone) or self._new_bot() for phone in phones}
            for phone, bot in self._bots.items():
                bot.see(views[phone], now)
        due = [
            (bot.plan[0], phone, bot.plan[1]) for phone, bot in self._bots.items() if bot.plan and bot.plan[0] <= now
        ]
        if not due:
            return None
        _, phone, intent = min(due)
        self._bots[phone].plan = None
        return Command(intent, Source.BOT, now, phone)

    def due(self) -> float | None:
        return min((bot.plan[0] for bot in self._bots.values() if bot.plan), default=None)
