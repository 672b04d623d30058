"""Takes one client's messages to the table, in the order that they came."""

import threading
import time

from voicemind.commands import Command, Source
from voicemind.table.messages import Answer, Awake, Join, Refusal
from voicemind.web import limits
from voicemind.web.client import Client
from voicemind.web.private_speech import PrivateSpeech
from voicemind.web.protocol import Heartbeat, Joining, ProbeAnswer, Request, Speak, Tap, Unreadable, parse
from voicemind.web.rate_limit import RateLimit
from voicemind.web.roster import TABLE_WAIT, Roster
from voicemind.web.table_link import TableLink
from voicemind.web.wire import Arrival, Control, Lull, Text, TooBig


class Conversation:
    def __init__(self, client: Client, roster: Roster, runner: TableLink, speech: PrivateSpeech) -> None:
        self._client = client
        self._roster = roster
        self._runner = runner
        self._speech = speech
        self._messages = RateLimit(limits.MESSAGES_A_SECOND, limits.MESSAGES_A_SECOND)
        self._refusals = RateLimit(1, limits.MESSAGES_A_SECOND)  # A client that keeps flooding is cut off.
        self._answered = threading.Event()
        self._answered.set()

    def run(self) -> None:
        """Handle the client's messages until its connection ends."""
        overflow_ends: float | None = time.monotonic() + limits.OVERFLOW_WAIT
        self._roster.admit(self._client)
        try:
            for arrival in self._client.wire.arrivals():
                if not isinstance(arrival, Lull):
                    self._take(arrival)
                elif overflow_ends and time.monotonic() > overflow_ends:
                    overflow_ends = None
                    self._roster.end_overflow(self._client)
        finally:
            self._roster.leave(self._client)
            self._client.wire.hang_up()

    def _take(self, arrival: Arrival) -> None:
        # Wait for the last command, so that answers keep their order and no client piles up work for the table.
        self._answered.wait(TABLE_WAIT)
        now = time.monotonic()
        if not self._messages.take(now):
            self._client.refuse("too_fast")
            if not self._refusals.take(now):
                self._client.wire.close()
            return
        match arrival:
            case Text(data):
                self._handle(parse(data), now)
            case TooBig():
                self._client.refuse("too_big")
            case Control(pong) if pong.isdigit():
                self._awake(int(pong))

    def _handle(self, request: Request, now: float) -> None:
        match request:
            case Tap():
                self._tap(request, now)
            case Joining(token=None) if self._roster.has_place(self._client):
                self._client.refuse("already_joined", "join")
            case Joining(name, token, probes):
                self._client.answers_probes = probes
                self._client.acted = now
                self._roster.join(self._client, Join(name, token))
            case ProbeAnswer(probe):
                self._awake(probe)
            case Heartbeat():
                self._client.send({"type": "pong"})
            case Speak() if self._client.phone is not None:
                self._speech.request(self._client, request)
            case Speak():
                self._client.refuse("no_seat", "speak")
            case Unreadable(kind):
                self._client.refuse("bad_message", kind)

    def _tap(self, tap: Tap, now: float) -> None:
        def answer(result: Answer) -> None:
            try:
                if isinstance(result, Refusal):
                    self._client.refuse(result.reason, tap.type)
            finally:
                self._answered.set()

        self._client.acted = now
        self._answered.clear()
        command = Command(tap.intent, Source.TAP, now, self._client.phone, tap.round)
        self._runner.submit(command, answer)

    def _awake(self, probe: int) -> None:
        if self._client.phone is not None:
            self._runner.submit(Awake(self._client.phone, probe))
