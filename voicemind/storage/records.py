"""Answers the narrator's questions about past games. It only reads, and trouble with the disk makes the answer no."""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from voicemind.storage import database, trouble
from voicemind.storage.rows import name_key, team_key
from voicemind.table.standing import Standing


@dataclass(frozen=True, slots=True)
class Record:
    level: int
    before: int
    won: bool


class Records:
    """It holds no connection between calls, so the `Store` is free to move the file aside."""

    def __init__(self, data: Path) -> None:
        self._path = data / database.FILE_NAME
        self._highest: dict[str, int] = {}  # The most levels that each game has been seen to count.

    def knows(self, name: str) -> bool:
        """Return whether someone of that name has played here."""
        return bool(self._ask("SELECT 1 FROM games WHERE instr(team, ?)", name_key(name)))

    def broken_by(self, standing: Standing) -> Record | None:
        """Return the team's record, if this standing is the first of its game to pass it."""
        before = self._highest.get(standing.id, standing.counted - 1)
        self._highest[standing.id] = max(before, standing.counted)
        query = "SELECT CAST(counted AS INTEGER) FROM games WHERE team = ? AND id != ? ORDER BY counted DESC"
        best = self._ask(query, team_key(standing), standing.id)
        falls = max(1, before) <= best < standing.counted and not standing.team_changed
        return Record(standing.counted, best, standing.outcome == "won") if falls else None

    def _ask(self, query: str, *values: str) -> int:
        with suppress(*trouble.FAULTS), database.reading(self._path, lambda _damage: None) as rows:
            return next((value for (value,) in rows.run(f"{query} LIMIT 1", values)), 0)
        return 0
