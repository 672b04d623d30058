"""Tracks the connected clients: who gets which view, who is present, and who makes room when the hub is full."""

import threading
from collections import Counter

from voicemind.table.events import Probe
from voicemind.table.messages import Answer, Awake, Away, Join, Message, Refusal, Welcome
from voicemind.web import limits
from voicemind.web.client import Client
from voicemind.web.protocol import encode
from voicemind.web.table_link import TableLink, Update

TABLE_WAIT = 30.0  # Only a table that has stopped takes this long to answer.


class Roster:
    def __init__(self, runner: TableLink) -> None:
        self._runner = runner
        self._clients: list[Client] = []
        self._overflow: list[Client] = []  # Those of `_clients` that came past the limit, and have not joined.
        self._closed = False
        self._lock = threading.RLock()  # Never held while waiting, as the table's thread takes it.
        # Held from a `Join` to its answer, so that an old socket's `Away` cannot undo its phone's return.
        self._door = threading.Lock()
        runner.subscribe(self._publish)

    def admit(self, client: Client) -> None:
        with self._lock:
            if self._closed:
                client.wire.close()
                return
            if len(self._clients) - len(self._overflow) >= limits.CONNECTIONS:
                self._overflow.append(client)
            self._clients.append(client)
            if len(self._overflow) > limits.OVERFLOW:
                self._turn_away(self._overflow[0])
            client.show(self._runner.latest.views[None])

    def end_overflow(self, client: Client) -> None:
        """Turn away a client that came past the limit and has not joined, unless there is room for it by now."""
        with self._lock:
            if client in self._overflow:
                self._overflow.remove(client)
                if len(self._clients) - len(self._overflow) > limits.CONNECTIONS:
                    self._turn_away(client)

    def submit(self, client: Client, message: Message, request: str) -> None:
        """Hand the message to the table, and the answer to the client. `request` is the type to name in a refusal."""

        def answer(result: Answer) -> None:
            try:
                if isinstance(result, Welcome):
                    self._welcome(client, result)
                elif isinstance(result, Refusal):
                    client.refuse(result.reason, request)
            finally:
                client.answered.set()

        client.answered.clear()
        self._runner.submit(message, answer)

    def join(self, client: Client, join: Join) -> None:
        """Submit the join and wait for its view, so that a command right behind it comes from the new seat."""
        published = threading.Event()
        with self._door:
            before = client.phone
            self.submit(client, join, "join")
            self._runner.then(published.set)
            published.wait(TABLE_WAIT)
            self._report_if_away(before)

    def vouch(self, client: Client, probe: int) -> None:
        """Tell the table that the client's phone has answered this probe."""
        if client.phone is not None:
            self._runner.submit(Awake(client.phone, probe))

    def leave(self, client: Client) -> None:
        with self._lock:
            self._forget(client)
        if client.phone is not None:
            with self._door:
                self._report_if_away(client.phone)

    def has_place(self, client: Client) -> bool:
        """Return whether the client has a seat or is on the bench."""
        return client.phone is not None and client.phone in self._runner.latest.views

    def broadcast(self, message: object) -> None:
        text = encode(message)
        with self._lock:
            for client in self._clients:
                client.wire.send(text)

    def close(self) -> None:
        with self._lock:
            self._closed = True
            for client in self._clients:
                client.wire.close()

    def _welcome(self, client: Client, welcome: Welcome) -> None:
        with self._lock:
            client.welcome(welcome.phone, welcome.token)
            if client in self._overflow:
                self._overflow.remove(client)
            if len(self._clients) - len(self._overflow) > limits.CONNECTIONS:
                self._turn_away(self._least_needed(but=client))

    def _least_needed(self, but: Client) -> Client:
        """Return the newest watcher, sparing the television, or else the idlest tab of the phone with the most tabs."""
        others = [client for client in self._clients if client is not but and client not in self._overflow]
        if watchers := [client for client in others if not self.has_place(client)]:
            return watchers[-1]
        tabs = Counter(client.phone for client in self._clients)
        return max(others, key=lambda client: (tabs[client.phone], -client.acted))

    def _turn_away(self, client: Client) -> None:
        self._forget(client)
        client.refuse("too_many_connections")
        client.wire.close()

    def _forget(self, client: Client) -> None:
        for clients in (self._clients, self._overflow):
            if client in clients:
                clients.remove(client)

    def _report_if_away(self, phone: int | None) -> None:
        with self._lock:
            if phone is not None and not self._closed and all(client.phone != phone for client in self._clients):
                self._runner.submit(Away(phone))

    def _publish(self, update: Update) -> None:
        with self._lock:
            for client in self._clients:
                client.show(update.views.get(client.phone) or update.views[None])
            for event in update.events:
                if isinstance(event, Probe):
                    self._probe(event.id)

    def _probe(self, probe: int) -> None:
        """Probe each seat's last-used connection, and its pages, which answer only while they are in view."""
        # Only the connection in the player's hand can vouch that their taps have arrived.
        last_used = {client.phone: client for client in sorted(self._clients, key=lambda client: client.acted)}
        for client in self._clients:
            if client.phone is not None and (client.answers_probes or client is last_used[client.phone]):
                client.probe(probe)
