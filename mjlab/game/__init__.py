"""The game itself: its state, events and legal moves, and what one seat sees of it."""
