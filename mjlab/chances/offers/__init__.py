"""How often the wall offers a whole pattern. See docs/offers.md."""
