"""The three lessons' questions. Their results are here, so that no notebook gives one away."""

from collections.abc import Callable, Sequence
from typing import Any

from mjlab.hands.hand import tiles as read_tiles
from mjlab.show import Explorer, TileChoice, menu, text


class Guess(Explorer):
    """Shows `result()` once the learner has guessed, and does no work before."""

    def __init__(self, result: Callable[[], list[Any]], control: Any, anything: str) -> None:
        self.result, self.control, self.anything = result, control, anything
        self.shown: list[Any] = []
        super().__init__(self._answer, guess=control)

    def _answer(self, guess: str) -> list[Any]:
        if not guess.strip():
            return ["The result appears when you have guessed."]
        if self.anything.isdigit() and not any(map(str.isdigit, guess)):
            raise ValueError("Type a number, and press Enter.")
        self.shown = self.shown or self.result()
        return [f"You guessed {guess}.", *self.shown]

    def give_up(self) -> None:
        """Guess anything, to see the result."""
        self.control.value = self.anything

    def __repr__(self) -> str:
        return "Run this cell in JupyterLab to make your guess."


def guess_number(result: Callable[[], list[Any]]) -> Guess:
    return Guess(result, text("Type your guess, and press Enter", "", 340), "0")


def guess_among(options: Sequence[str], result: Callable[[], list[Any]]) -> Guess:
    control = menu("Your guess", [("choose…", ""), *zip(options, options)], "")
    return Guess(result, control, options[0])


def guess_tile(tiles: str, result: Callable[[], list[Any]]) -> Guess:
    names = read_tiles(tiles)
    return Guess(result, TileChoice("Click your guess", names), names[0])
