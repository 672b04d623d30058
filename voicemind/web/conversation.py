"""Takes one client's messages to the table, in the order that they came."""

import math
import time

from voicemind.commands import Command, Source
from voicemind.table.messages import Join
from voicemind.web import limits
from voicemind.web.client import Client
from voicemind.web.private_speech import PrivateSpeech
from voicemind.web.protocol import Heartbeat, Joining, ProbeAnswer, Request, Speak, Tap, Unreadable
from voicemind.web.rate_limit import RateLimit
from voicemind.web.roster import TABLE_WAIT, Roster


def converse(client: Client, roster: Roster, speech: PrivateSpeech) -> None:
    """Handle the client's messages until its connection ends."""
    messages = RateLimit(limits.MESSAGES_A_SECOND, limits.MESSAGES_A_SECOND)
    refusals = RateLimit(1, limits.MESSAGES_A_SECOND)  # A client that keeps flooding is cut off.
    overflow_ends = time.monotonic() + limits.OVERFLOW_WAIT
    roster.admit(client)
    try:
        for request in client.wire.requests():
            if request is None:
                if time.monotonic() > overflow_ends:
                    overflow_ends = math.inf
                    roster.end_overflow(client)
                continue
            # Wait for the last command, so that answers keep their order and no client piles up work for the table.
            client.answered.wait(TABLE_WAIT)
            if messages.take(now := time.monotonic()):
                _handle(request, now, client, roster, speech)
            else:
                client.refuse("too_fast")
                if not refusals.take(now):
                    client.wire.close()
    finally:
        roster.leave(client)
        client.wire.hang_up()


def _handle(request: Request, now: float, client: Client, roster: Roster, speech: PrivateSpeech) -> None:
    match request:
        case Tap():
            client.acted = now
            roster.submit(client, Command(request.intent, Source.TAP, now, client.phone, request.round), request.type)
        case Joining(token=None) if roster.has_place(client):
            client.refuse("already_joined", "join")
        case Joining(name, token, probes):
            client.answers_probes = probes
            client.acted = now
            roster.join(client, Join(name, token))
        case ProbeAnswer(probe):
            roster.vouch(client, probe)
        case Heartbeat():
            client.send({"type": "pong"})
        case Speak() if client.phone is not None:
            speech.request(client, request)
        case Speak():
            client.refuse("no_seat", "speak")
        case Unreadable(kind, reason):
            client.refuse(reason, kind)
