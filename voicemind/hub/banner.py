"""Tells the console how to join and what to do next, and tells it again whenever the hub's address changes."""

from collections.abc import Callable

from voicemind.hub.options import HubOptions
from voicemind.language.wording import Wording
from voicemind.web.address import Invite

LOOK_EVERY = 2.0  # Seconds. Listing the network's interfaces is too slow to do at every call.


def first_step(options: HubOptions, wording: Wording) -> str:
    """Return what a newcomer can do while the hub gets ready to listen."""
    if options.deck:
        return "Shuffle your cards. Nobody needs a phone."
    bot, teach = map(wording.suggestion, ("add_bot", "teach"))
    return f'Scan the code with each phone. Alone? "{bot}". New to it? "{teach}".'


def ready_line(wording: Wording, *, hears: bool, resumed: bool) -> str:
    phrase = wording.suggestion("help" if resumed else "start")
    return f"Ready: {'say' if hears else 'type'} {phrase}" + (", or go on with your game" if resumed else "")


class Banner:
    def __init__(self, invite: Invite, show: Callable[[str], None], steps: str) -> None:
        """Show the banner at once."""
        self._invite = invite
        self._show = show
        self._next_look = float("-inf")
        self._address = invite.address
        show(f"Ctrl-C stops the hub. What you type here counts as spoken.\n{self._how_to_join()}\n{steps}")

    def follow(self, now: float) -> None:
        """Show the new way to join if the address has changed. It may be called as often as is convenient."""
        if now < self._next_look:
            return
        self._next_look = now + LOOK_EVERY
        if (address := self._invite.address) == self._address:
            return
        self._address = address
        if self._invite.reachable:
            news = f"The hub's address is now {address}. A page opened at an earlier one must be opened again."
            self._show(f"{self._how_to_join()}\n{news}\n")
        else:
            self._show("This machine has lost its network. Connect it to Wi-Fi or a phone's hotspot.")

    def _how_to_join(self) -> str:
        """Return the ways in. The QR code comes late, so that it is still on a screen of 24 lines afterwards."""
        invite = self._invite
        lines = [f"On a shared screen: {invite.table_url}"]
        if local := invite.local_table_url:
            lines.append(f"On this screen:     {local}")
        if others := invite.others:
            lines.append(f"If phones cannot reach that, try --address with one of: {', '.join(others)}")
        lines += [
            invite.qr_text().rstrip("\n"),
            f"Join on a phone:    {invite.url}",
            f"Table code:         {invite.code}",
        ]
        return "\n".join(lines)
