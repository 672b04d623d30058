"""Finds what each release recorded, and says where today's answer breaks with it. Additions break nothing."""

import json
from pathlib import Path

HERE = Path(__file__).parent
RELEASES = sorted(HERE.glob("[0-9]*"))
MAY_GROW = {"attributes", "can", "choices", "flags", "members", "notices", "reasons"}  # Lists in no promised order.


def read(path):
    text = path.read_text(encoding="utf-8")
    return [json.loads(line) for line in text.splitlines()] if path.suffix == ".jsonl" else json.loads(text)


def breaks(then, now, path=""):
    """Return a line for each recorded fact in `then` that no longer holds in `now`."""
    key = path.rpartition("/")[2]
    if isinstance(then, dict) and isinstance(now, dict):
        gone = [f"{path}/{name} is gone" for name in then if name not in now]
        return gone + [line for name in then if name in now for line in breaks(then[name], now[name], f"{path}/{name}")]
    if isinstance(then, list) and isinstance(now, list):
        if key in MAY_GROW:
            return [f"{path} has lost {one}" for one in then if all(breaks(one, other) for other in now)]
        if key == "signature" and _takes_the_same_calls(then, now):
            return []
        if len(then) == len(now):
            return [line for place, one in enumerate(then) for line in breaks(one, now[place], f"{path}/{place}")]
    return [] if _holds(key, then, now) else [f"{path} was {then!r}, and is {now!r}"]


def _holds(key, then, now):
    if key in ("least", "most") and then is not None:
        return now is None or (now <= then if key == "least" else now >= then)
    if key == "required":
        return then or not now
    return then == now and isinstance(then, bool) == isinstance(now, bool)


def _takes_the_same_calls(then, now):
    kept = all(new == old or new.startswith(f"{old}=") for old, new in zip(then, now, strict=False))
    return kept and len(now) >= len(then) and all("=" in new for new in now[len(then) :])
