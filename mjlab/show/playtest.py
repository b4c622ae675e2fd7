"""The play-test's place in release 0.1."""

from mjlab.studies.playtest import PlayTest, paired, play_test

__all__ = ["PlayTest", "paired", "play_test"]
