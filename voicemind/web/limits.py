"""Sets the limits that docs/interface.md states. Times are in seconds."""

MESSAGE_BYTES = 4096
MESSAGES_A_SECOND = 500
SPEAK_CHARACTERS = 200

CONNECTIONS = 64
OVERFLOW = 16  # Connections past the limit, each let in for `OVERFLOW_WAIT` in case it is a player's.
OVERFLOW_WAIT = 1.0
REQUESTS = 64  # Unfinished HTTP requests.
REQUEST_WAIT = 10.0

FREE_GUESSES = 10
GUESSES_A_SECOND = 0.5

PING_EVERY = 2.0
SILENCE = 7.0  # A connection this quiet is dead. It outlasts the wait for a ping plus a stall of 3 s.
BACKLOG_BYTES = 2 * 1024 * 1024  # A client this far behind is dropped.
