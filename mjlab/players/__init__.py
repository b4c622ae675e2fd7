"""The built-in players, behind one interface (`player.py`) and in one registry."""
