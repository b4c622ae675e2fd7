"""The pairs of patterns that a rule set overpays, for chapter 6 and its editor."""

import pandas as pd

from mjlab import RuleSet, audit


def overpaid_pairs(rules: RuleSet) -> pd.DataFrame:
    """The audit's pairs by offers, the worst first, under the two patterns' names in order."""
    found, titles = audit(rules), rules.frame.title
    listed = [(pair, "") for pair in found.pairs.itertuples()]
    listed += [(pair, "one implies the other") for pair in found.implied.itertuples()]
    listed.sort(key=lambda item: -item[0].excess * item[0].frequency)
    rows = [
        (
            " with ".join(titles[[pair.a, pair.b]]),
            pair.points,
            round(pair.points - pair.excess, 1),
            round(1 / pair.frequency),
            note,
        )
        for pair, note in listed
    ]
    names = pd.Index([tuple(sorted((p.a, p.b))) for p, _ in listed], tupleize_cols=False)
    return pd.DataFrame(rows, names, ["Pair", "Scores", "Fair value", "One win in", "Note"])
