"""Who sits at the table, and which game is on it."""

from functools import partial

from voicemind.commands import Verb
from voicemind.table.core import Core, Part
from voicemind.table.events import News
from voicemind.table.seats import claims, games, house_rules, line_up
from voicemind.table.seats.bench import Bench
from voicemind.table.seats.door import Door
from voicemind.table.seats.shelf import Shelf

_HANDLERS = {
    Verb.START: games.start,
    Verb.NEW_GAME: games.new_game,
    Verb.FRESH_TABLE: games.fresh_table,
    Verb.BLIND: games.blind,
    Verb.DECK: games.deck,
    Verb.QUIT: games.quit_game,
    Verb.TEACH: games.teach,
    Verb.TRY_AGAIN: games.teach_again,
    Verb.SKIP: games.skip_lesson,
    Verb.HOUSE_RULE: house_rules.choose,
    Verb.STANDARD_RULES: house_rules.choose,
    Verb.CLAIM: claims.claim,
    Verb.GO_ON: line_up.go_on,
    Verb.DEAL_IN: line_up.deal_in,
    Verb.ADD_BOT: line_up.add_bots,
    Verb.REMOVE_BOT: line_up.remove_bots,
}


class Seats(Part):
    def __init__(self, core: Core) -> None:
        shelf, bench = Shelf(core), Bench(core)
        self.door = Door(core, shelf, bench)
        super().__init__(core, shelf, claims.Claims(core), bench, self.door)
        self.handlers |= {verb: partial(handle, core) for verb, handle in _HANDLERS.items()}

    def resume(self) -> None:
        """Take up the saved table at a focus. A lesson is dropped, and a game that `--deck` does not fit is shelved."""
        core, state = self._core, self._core.state
        decks = (None, core.who.deck, state.ledger and len(state.ledger.start.hands))
        if state.lesson or (state.game and core.options.deck not in decks):
            core.lay_out(None)
        elif state.under_way:
            core.pause()
            core.change(new_round=True)
            core.tell(News.RESUMED)
        core.change(resumed=True, starts_awake=False)
        house_rules.follow_options(core)
