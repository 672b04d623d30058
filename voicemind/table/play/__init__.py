"""A level on phones, from the focus to its last card. With real cards only the focus is kept here."""

from voicemind.table.core import Core, Part
from voicemind.table.play.arbiter import Arbiter
from voicemind.table.play.bots import Bots, NewBot
from voicemind.table.play.cards import Cards
from voicemind.table.play.focus import Focus
from voicemind.table.play.lesson import Teacher
from voicemind.table.play.reveal import Revealer


class Play(Part):
    def __init__(self, core: Core, new_bot: NewBot) -> None:
        self.arbiter, self.bots, self.revealer = Arbiter(core.options.close_call), Bots(core, new_bot), Revealer(core)
        super().__init__(core, Cards(core, self.arbiter), Teacher(core), Focus(core), self.bots, self.revealer)
