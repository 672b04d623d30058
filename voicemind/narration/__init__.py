"""Events to lines: what the hub says about the game, and what it answers."""
