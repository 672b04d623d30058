"""Limits how often something may happen, with a token bucket."""


class RateLimit:
    """Allows `burst` things at once, and `rate` a second from then on."""

    def __init__(self, rate: float, burst: float) -> None:
        self._rate = rate
        self._burst = burst
        self._left = burst
        self._at = float("-inf")

    def allows(self, now: float) -> bool:
        self._left = min(self._burst, self._left + (now - self._at) * self._rate)
        self._at = now
        return self._left >= 1

    def take(self, now: float) -> bool:
        """Return whether one more is allowed now, and count it if so."""
        if allowed := self.allows(now):
            self._left -= 1
        return allowed
