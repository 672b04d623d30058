"""Tells the console how to join and what to do next, and tells it again whenever the hub's address changes."""

from collections.abc import Callable

from voicemind.hub.options import HubOptions
from voicemind.language.wording import Wording
from voicemind.web.address import Invite

LOOK_EVERY = 2.0  # Seconds. Listing the network's interfaces is too slow to do at every call.


def first_steps(options: HubOptions, wording: Wording, *, resumed: bool) -> str:
    """Return what a newcomer should do next, in two lines that fit a narrow console."""
    start, bot, teach, help_ = (f'"{wording.suggestion(key)}"' for key in ("start", "add_bot", "teach", "help"))
    deaf = options.recognizer == "none"
    say = "type" if deaf else "say"
    typing = "Type here, and press Enter." if deaf else "Typing here works too."
    if resumed:
        return f"Next: get ready, to go on with your game. Lost? {say.title()} {help_}.\n{typing}"
    if options.deck:
        return f"Next: shuffle your cards and {say} {start}. Nobody needs a phone.\n{typing}"
    others = f"Alone? {bot}. New to it? {teach}."
    return f"Next: scan the code with each phone on this Wi-Fi, then {say} {start}.\n{typing} {others}"


class Banner:
    def __init__(self, invite: Invite, show: Callable[[str], None], steps: str) -> None:
        """Show the banner at once."""
        self._invite = invite
        self._show = show
        self._next_look = float("-inf")
        self._address = invite.address
        show(f"Ctrl-C stops the hub.\n{self._how_to_join()}\n{steps}")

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
