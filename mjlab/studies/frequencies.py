"""Patterns priced by how often they win in some played hands."""

from collections import Counter

import pandas as pd

from mjlab.balance.scales import points
from mjlab.game import events as e
from mjlab.runs.intervals import share_interval
from mjlab.studies.review import Hands, hands_of


def price_patterns(games: Hands) -> pd.DataFrame:
    """Each pattern's share of the wins, and the points that log₂F = log₁₀N gives that rarity."""
    games = hands_of(games)
    rules, wins = games[0].rules, sum(len(game.winners) for game in games)
    if not wins:
        raise ValueError("nobody won any of these hands")
    shown = Counter(rules.order[n] for game in games for n in game.events(e.SHOWED)[:, 2])
    shown = Counter({name: n for name, n in shown.items() if not rules.entries[name].bonus})
    frame = pd.DataFrame(shown.most_common(), columns=["pattern", "wins"]).set_index("pattern")
    frame["share"], frame["value"] = frame.wins / wins, pd.Series(rules.values)
    hits = frame.wins.to_numpy(float)
    rare, common = share_interval(hits, hits, wins, 1, 0.95)
    return frame.assign(
        points=points(1 / frame.share), low=points(1 / common), high=points(1 / rare)
    )
