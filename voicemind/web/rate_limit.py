"""A token bucket."""


class Allowance:
    """Allows `burst` things at once, and `rate` a second from then on."""

    def __init__(self, rate: float, burst: float, now: float) -> None:
        self._rate = rate
        self._burst = burst
        self._left = burst
        self._at = now

    def has(self, now: float) -> bool:
        self._left = min(self._burst, self._left + (now - self._at) * self._rate)
        self._at = now
        return self._left >= 1

    def take(self, now: float) -> bool:
        if not self.has(now):
            return False
        self._left -= 1
        return True
