"""How often the wall offers a whole pattern. See docs/chances.md."""
