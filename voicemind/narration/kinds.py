"""How the hub's lines differ by the kind of game. Nothing else in narration asks which is being played."""

from collections.abc import Sequence

from voicemind.language.wording import Wording
from voicemind.table.view import Phase, View


class PhoneLines:
    """The lines of a face-up game on phones. Each text attribute is a key of the language file, or None for no line."""

    hello = "lobby.hello"
    started = "game.started"
    warning: str | None = None
    deal: str | None = None
    how_to_begin = "game.how_to_ready"
    unnamed = "mistake.unnamed"
    after_mistake: str | None = "mistake.ready_again"
    proposed = "shuriken.proposed"
    record = "records.team"
    on_phones = True  # The hub knows whose each card is, and its lobby helps people to join and to start.
    takes_calls = True  # "Help" may suggest calling a number in open play.

    def lobby(self, view: View, words: Wording) -> str:
        names = [player.name for player in view.players]
        return words.line("answer.seated", names=words.listing(names)) if names else words.line("answer.nobody")

    def not_ready(self, awaited: Sequence[str], words: Wording) -> str:
        """Return whom a focus waits for."""
        if not awaited:
            return words.line("answer.all_ready")
        return words.line("answer.not_ready", names=words.listing(awaited))

    def review(self, view: View, words: Wording) -> str | None:
        """Return the whole answer to "how did we do?", if this kind has no waits to review."""
        return None


class RealCardLines(PhoneLines):
    hello = "lobby.hello_real"
    started = "game.started_real"
    deal = "game.deal"
    how_to_begin = "game.how_to_real"
    unnamed = "mistake.skipped_real"
    after_mistake: str | None = "mistake.discards_real"
    proposed = "shuriken.proposed_real"
    record = "records.real_cards"
    on_phones = False

    def lobby(self, view: View, words: Wording) -> str:
        return words.line("answer.real_lobby", players=view.deck)

    def not_ready(self, awaited: Sequence[str], words: Wording) -> str:
        return words.line("answer.not_ready_real")

    def review(self, view: View, words: Wording) -> str | None:
        cleared = view.level - view.first_level + (view.phase is Phase.WON)
        return words.line("recap.review.real_cards" if cleared else "recap.review.real_cards_none", count=cleared)


class FaceDownLines(PhoneLines):
    warning = "game.face_down"
    after_mistake: str | None = None
    takes_calls = False


class RealFaceDownLines(FaceDownLines, RealCardLines):
    how_to_begin = "game.face_down_real"
    takes_calls = True


def lines_of(view: View) -> PhoneLines:
    if view.deck:
        return RealFaceDownLines() if view.face_down else RealCardLines()
    return FaceDownLines() if view.face_down else PhoneLines()
