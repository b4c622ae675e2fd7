"""Chapter 10: play the miniature against its solution."""

from typing import Any

import numpy as np
import pandas as pd

from mjlab.decisions.cfr import Solution
from mjlab.show import Explorer, Picture, draw_tiles, styled

YOU, IT = range(2)


class Table:
    """Hand after hand, starting in turn. Each of your discards is priced against the best one."""

    def __init__(self, solution: Solution, seed: int = 0) -> None:
        self.solution, self.game = solution, solution.game
        self.random = np.random.default_rng(seed)
        self.gains: list[int] = []
        self.given_away = 0.0
        self.deal()

    def deal(self) -> None:
        tiles = [*range(1, self.game.ranks + 1)] * self.game.copies
        self.wall = self.random.permutation(tiles).tolist()
        self.hands = [[self.wall.pop(), self.wall.pop()] for _ in range(2)]
        self.river: list[int] = []
        self.missed = ["", ""]  # for each player, the win that furiten barred
        self.remark: list[Any] = []  # on your last discard
        self.starter, self.over = len(self.gains) % 2, False
        self._draw()

    @property
    def choices(self) -> list[int]:
        return sorted(set(self.hands[YOU]))

    @property
    def mover(self) -> int:
        return (self.starter + len(self.river)) % 2

    def discards(self, who: int) -> list[int]:
        return self.river[(who + self.starter) % 2 :: 2]

    def discard(self, tile: int) -> None:
        advice = self._advice()
        cost = advice.gain.max() - advice.gain[tile]
        self.given_away += cost
        verdict = "was as good as any" if cost < 0.005 else f"gave away {cost:.2f} on average"
        shown = advice.round(2).add(0.0).rename(columns={"chance": "the solution's chance"})
        self.remark = [f"Your {tile} {verdict}.", shown]
        self._let_go(tile)

    def _advice(self) -> pd.DataFrame:
        return self.solution.advice(self.hands[self.mover], self.river)

    def _draw(self) -> None:
        if len(self.river) == self.game.turns:
            return self._end(YOU, 0, "")
        hand = self.hands[self.mover]
        hand.append(self.wall.pop())
        if self.game.worth(hand):
            return self._end(self.mover, self.game.worth(hand), f"by drawing the {hand[-1]}")
        if self.mover == YOU:
            self.news = f"Your turn.{self.missed[YOU]}"
            return None
        chance = self._advice().chance
        return self._let_go(int(self.random.choice(chance.index, p=chance)))

    def _let_go(self, tile: int) -> None:
        other, worth = 1 - self.mover, self.game.worth
        self.hands[self.mover].remove(tile)
        self.river.append(tile)
        hand = self.hands[other]
        barred = self.game.furiten and any(worth([*hand, own]) for own in self.discards(other))
        if worth([*hand, tile]) and not barred:
            return self._end(other, worth([*hand, tile]), f"on the discarded {tile}")
        if worth([*hand, tile]):
            whose = "your" if other == YOU else "its"
            self.missed[other] = f" Furiten barred {whose} win on the {tile}."
        return self._draw()

    def _end(self, winner: int, worth: int, how: str) -> None:
        self.gains.append(worth if winner == YOU else -worth)
        self.over = True
        who = "You win" if winner == YOU else "The solution wins"
        self.news = (f"{who} {worth} {how}." if worth else "A draw.") + "".join(self.missed)


@styled
def plot_board(table: Table) -> Picture:
    """What you can see: the solution's hand stays hidden until the hand is over."""
    rows = {
        "Its hand": sorted(table.hands[IT]) if table.over else [],
        "Its discards": table.discards(IT),
        "Your discards": table.discards(YOU),
        "Your hand": sorted(table.hands[YOU]),
    }
    blanks = ["hidden", "none yet", "none yet", ""]
    words = (f"{name}: {tiles or blank}." for (name, tiles), blank in zip(rows.items(), blanks))
    picture = Picture(" ".join(words), 3.4, 2.6)
    ax = picture.subplots()
    for row, ((name, tiles), blank) in enumerate(zip(rows.items(), blanks)):
        ax.text(-4.4, -1.5 * row, name, va="center", size=11)
        if tiles:
            draw_tiles(ax, [f"{tile}p" for tile in tiles], 1.1 * np.arange(len(tiles)), -1.5 * row)
        else:
            ax.text(-0.5, -1.5 * row, blank, va="center", size=11, style="italic")
    ax.set(xlim=(-4.5, 3), ylim=(-5.3, 0.8), aspect="equal")
    ax.set_axis_off()
    return picture


class Duel(Explorer):
    """A `Table`, with a button for each discard."""

    def __init__(self, solution: Solution, *, seed: int = 0) -> None:
        if not isinstance(solution, Solution):
            raise ValueError("give a solution, such as solve(Miniature())")
        self.table = Table(solution, seed)
        super().__init__(self._answer)
        self.buttons = self.add_buttons({str(n): self._action(n) for n in range(3)})
        for button in self.buttons:
            button.add_class("mj-once")  # a double click must not make two moves
        self._label_buttons()

    def _action(self, number: int) -> Any:
        def act() -> None:
            if self.table.over:
                self.table.deal()
            elif number < len(self.table.choices):
                self.table.discard(self.table.choices[number])
            self._label_buttons()
            self.refresh()

        return act

    def _label_buttons(self) -> None:
        labels = ["Next hand"] if self.table.over else [f"Discard {t}" for t in self.table.choices]
        for button, label in zip(self.buttons, [*labels, "", ""]):
            button.description, button.layout.display = label, None if label else "none"

    def _answer(self) -> list[Any]:
        table = self.table
        score = (
            f"Hands finished: {len(table.gains)}. Your score: {sum(table.gains):+d}. "
            f"Given away: {table.given_away:.2f}."
        )
        return [table.news, plot_board(table), score, *table.remark]
