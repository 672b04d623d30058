"""The one live table. `table.py` joins four parts, which meet only in `core.py`: play, seats, referee and dialogue."""
