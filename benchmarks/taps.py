"""From a tap to all four phones, on loopback: the hub against a bare relay, tap about in the same run.

The second half runs the hub aloud in the virtual room, where Whisper is given talk to read without a break.
Its target is a 99th percentile under 50 ms. That of the silent half is a median of at most 2.5 times the relay's.
"""

import json
import statistics
import tempfile
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager

import click
import psutil

from benchmarks.phones import NAMES, Process, Team, hub
from tests.support.hub import until
from tests.support.plain_socket import PlainSocket
from tests.support.room import VirtualRoom
from tests.support.speech import scene

BETWEEN_TAPS = 0.02
CHATTER = ("pass the crisps", 0.5, "whose glass is this", 0.5, "lovely weather", 0.5, "the cat is outside", 0.5)


def relayed(phones: Sequence[PlainSocket], sender: int) -> float:
    phones[sender].queue("play", round=7, card=42)
    began = time.perf_counter()
    phones[sender].flush()
    for phone in phones:
        phone.receive()
    return time.perf_counter() - began


def measure(process: Process, folder: str, taps: int, label: str) -> None:
    ours: list[float] = []
    bare: list[float] = []
    with ExitStack() as stack:
        relay = stack.enter_context(Process("-m", "benchmarks.relay", f"{folder}/relay.db"))
        phones = [relay.connect() for _ in NAMES]
        for phone in phones:
            stack.callback(phone.drop)
            phone.next("welcome")
        team = stack.enter_context(closing(Team(process)))
        load = psutil.Process(process.running.pid)
        load.cpu_percent()
        while len(ours) < taps:
            if (seconds := team.move()) is not None:
                ours.append(seconds * 1000)
                team.catch_up()  # The tap's captions, which a phone would have read by the next.
                time.sleep(BETWEEN_TAPS)
                bare.append(relayed(phones, len(bare) % len(phones)) * 1000)
            time.sleep(BETWEEN_TAPS)
        busy = load.cpu_percent()
    ratio = statistics.median(ours) / statistics.median(bare)
    print(f"| {label} | {spread(ours)} | {spread(bare)} | {ratio:.2f} | {busy:.0f}% |", flush=True)


def spread(times: Sequence[float]) -> str:
    return f"{statistics.median(times):.2f}, {statistics.quantiles(times, n=100)[-1]:.2f}"


@contextmanager
def chatter(room: VirtualRoom) -> Iterator[None]:
    hush = threading.Event()

    def talk() -> None:
        while not hush.is_set():
            room.play(scene(*CHATTER))

    talker = threading.Thread(target=talk)
    talker.start()
    try:
        yield
    finally:
        hush.set()
        talker.join()


@click.command(help=__doc__)
@click.option("--taps", default=1000, show_default=True)
@click.option("--busy/--no-busy", default=True, help="Also measure with the recogniser at work.")
def main(taps: int, busy: bool) -> None:
    print(f"| {taps} taps | Hub, ms: median, p99 | Relay, ms: median, p99 | Ratio of medians | Hub's use of a core |")
    print("|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder, hub(folder) as silent:
        measure(silent, folder, taps, "Silent hub")
    if busy:
        with (
            tempfile.TemporaryDirectory() as folder,
            VirtualRoom() as room,
            hub(folder, ("--recognizer", "whisper"), room.env) as aloud,
        ):
            until(lambda: json.loads(aloud.fetch("/health"))["listening"], "the hub to listen", seconds=600)
            with chatter(room):
                measure(aloud, folder, taps, "Speaking, and the recogniser busy")


if __name__ == "__main__":
    main()
