"""Play the miniature against its solution."""

import html
from collections.abc import Sequence
from typing import Any

import ipywidgets as widgets
import numpy as np

from mjlab.decisions.cfr import Solution
from mjlab.hands.art import img
from mjlab.runs.inputs import whole_number
from mjlab.show.explorer import Access, as_html

YOU, IT = range(2)


def _tiles(ranks: Sequence[int]) -> str:
    return img([[f"{rank + 1}p" for rank in ranks]], height=44) if ranks else "none yet"


class Duel(widgets.VBox):
    """Hand after hand, starting in turn. Each discard is priced against the best one."""

    def __init__(self, solution: Solution, *, seed: int = 0) -> None:
        if not isinstance(solution, Solution):
            raise ValueError("give a solution, such as solve(Miniature())")
        self.solution, self.game = solution, solution.game
        self.random = np.random.default_rng(whole_number(seed, "seed", 0, 2**63))
        self.gains: list[int] = []
        self.given_away, self.over = 0.0, True
        self.board, self.remark = widgets.HTML(), widgets.HTML()
        self.buttons = [widgets.Button(button_style="primary") for _ in range(3)]
        for button in self.buttons:
            button.on_click(self._click)
            button.add_class("mj-once")
        super().__init__([self.board, widgets.HBox(self.buttons), self.remark, Access()])
        self.add_class("mj-explorer")
        self.deal()

    def _click(self, button: Any) -> None:
        if self.over:
            self.deal()
        elif self.buttons.index(button) < len(self.choices):
            self.discard(self.choices[self.buttons.index(button)])

    @property
    def choices(self) -> list[int]:
        return sorted(set(self.hands[YOU]))

    def deal(self) -> None:
        self.wall = self.random.permutation([*range(self.game.ranks)] * self.game.copies).tolist()
        self.hands = [[self.wall.pop(), self.wall.pop()] for _ in range(2)]
        self.river: list[int] = []
        self.missed = ["", ""]  # for each player, the win that furiten barred
        self.starter, self.over, self.remark.value = len(self.gains) % 2, False, ""
        self._draw()

    @property
    def mover(self) -> int:
        return (self.starter + len(self.river)) % 2

    def _river(self, who: int) -> list[int]:
        return self.river[(who + self.starter) % 2 :: 2]

    def _draw(self) -> None:
        if len(self.river) == self.game.turns:
            return self._end(YOU, 0, "")
        hand = self.hands[self.mover]
        hand.append(self.wall.pop())
        if self.game.worth(hand):
            return self._end(self.mover, self.game.worth(hand), f"by drawing the {hand[-1] + 1}")
        if self.mover == YOU:
            return self._show(f"Your turn.{self.missed[YOU]}")
        chance = self._advice().chance
        return self._let_go(int(self.random.choice(chance.index, p=chance)) - 1)

    def _advice(self) -> Any:
        hand = self.hands[self.mover]
        return self.solution.advice([t + 1 for t in hand], [t + 1 for t in self.river])

    def discard(self, tile: int) -> None:
        advice = self._advice()
        cost = advice.gain.max() - advice.gain[tile + 1]
        self.given_away += cost
        verdict = "was as good as any" if cost < 0.005 else f"gave away {cost:.2f} on average"
        shown = advice.round(2).add(0.0).rename(columns={"chance": "the solution's chance"})
        self.remark.value = as_html([f"Your {tile + 1} {verdict}.", shown])
        self._let_go(tile)

    def _let_go(self, tile: int) -> None:
        other, worth = 1 - self.mover, self.game.worth
        self.hands[self.mover].remove(tile)
        self.river.append(tile)
        hand = self.hands[other]
        barred = self.game.furiten and any(worth([*hand, own]) for own in self._river(other))
        if worth([*hand, tile]) and not barred:
            return self._end(other, worth([*hand, tile]), f"on the discarded {tile + 1}")
        if worth([*hand, tile]):
            whose = "your" if other == YOU else "its"
            self.missed[other] = f" Furiten barred {whose} win on the {tile + 1}."
        return self._draw()

    def _end(self, winner: int, worth: int, how: str) -> None:
        self.gains.append(worth if winner == YOU else -worth)
        self.over = True
        who = "You win" if winner == YOU else "The solution wins"
        self._show((f"{who} {worth} {how}." if worth else "A draw.") + "".join(self.missed))

    def _show(self, words: str) -> None:
        rows = {
            "Its hand": _tiles(sorted(self.hands[IT])) if self.over else "hidden",
            "Its discards": _tiles(self._river(IT)),
            "Your discards": _tiles(self._river(YOU)),
            "Your hand": _tiles(sorted(self.hands[YOU])),
        }
        table = "".join(
            f'<tr style="height:50px"><td style="width:110px">{name}</td><td>{tiles}</td></tr>'
            for name, tiles in rows.items()
        )
        self.board.value = (
            f'<table>{table}</table><span role="status"><b>{html.escape(words)}</b></span> '
            f"Hands finished: {len(self.gains)}. Your score: {sum(self.gains):+d}. "
            f"Given away: {self.given_away:.2f}."
        )
        labels = ["Next hand"] if self.over else [f"Discard {t + 1}" for t in self.choices]
        for button, label in zip(self.buttons, [*labels, "", ""]):
            button.description, button.layout.display = label, None if label else "none"

    def __repr__(self) -> str:
        return "Run this cell in JupyterLab to use the explorer."
