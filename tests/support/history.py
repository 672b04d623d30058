"""Games for the history."""

from msgspec.structs import replace

from voicemind.table.events import Standing

_PLAIN = Standing("", ("Ana", "Ben"), 0, 2, False, False, (), 0, 12, 2, "unfinished")


def standing(game, cleared, **changes):
    return replace(_PLAIN, id=game, cleared=cleared, **changes)
