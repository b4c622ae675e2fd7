"""How a rule set scores and pays a hand, in words and a table, for its score sheet."""

import numpy as np

from mjlab.balance.worth import TYPICAL_FU, points_of
from mjlab.hands.readings import NONE
from mjlab.rules import schema
from mjlab.rules.payments import pay
from mjlab.rules.rulesets import RuleSet

MOST_COLUMNS = 14
_PAYERS = {  # the seats of the winner, the discarder and the payer
    "The discarder pays": (1, 2, 2),
    "and each other loser": (1, 2, 3),
    "Self-draw: each pays": (1, NONE, 2),
}
_DEALER = {
    "but the dealer pays": (1, NONE, 0),
    "The dealer discards, and pays": (1, 0, 0),
    "or is another loser, and pays": (1, 2, 0),
    "The dealer wins: the discarder pays": (0, 2, 2),
    "and each of the others": (0, 2, 3),
    "The dealer self-draws: each pays": (0, NONE, 2),
}
_SHAPES = {
    "seven_different_pairs": "seven different pairs",
    "seven_pairs": "seven pairs (four alike may be two)",
    "thirteen_orphans": "thirteen orphans",
    "honors_and_knitted": "honors and knitted tiles",
    "knitted_straight": "a knitted straight with a set and a pair",
}


def _those_that_apply(sentences: dict[str, object]) -> str:
    return " ".join(words for words, applies in sentences.items() if applies)


def _limit_hands(rules: RuleSet) -> str:
    lowest, way = int(rules.record["limit_hands_from"]), rules.settings["limit_hands"]
    if not lowest or max(rules.values.values()) < lowest:
        return ""
    if rules.settings["combine"] == "doubles" and lowest == rules.settings["limit"]:
        return "A pattern marked limit makes the hand worth the limit."
    counts = {
        "highest": "only the highest counts, alone and in full",
        "capped": "only the highest counts, alone and up to the limit",
        "added": f"only such patterns count, each once, and every {lowest:,} is paid in full",
    }
    return f"A pattern of {lowest:,} or more is a limit hand: {counts[way]}."


def _worth(rules: RuleSet) -> str:
    s = rules.settings
    scale = " / ".join(f"{worth:,}" for worth in s["scale"])
    return {
        "sum": "The hand's worth is its total.",
        "scale": f"A total of 0, 1, 2 and so on is worth {scale}; a higher one, the last of these.",
        "fu": f"The worth is fu × 2^(total + 2), up to {scale} for a total of 0, 1, 2 and so on.",
        "doubles": "The worth is the basic points, doubled that many times.",
    }[s["combine"]]


def how_to_score(rules: RuleSet) -> str:
    s = rules.settings
    shapes = [_SHAPES.get(shape, f"{s['sets']} sets and a pair") for shape in s["shapes"]]
    basic = "Fu" if s["combine"] == "fu" else "Basic points"
    parts = [
        f"{n} {schema.SETTINGS[key].meaning}"
        for key, n in s.items()
        if key.startswith("basic_points.") and n and not key.endswith("round_up")
    ]
    if s["combine"] == "fu":
        parts.append(
            "if there is nothing else, none for a concealed self-draw and 1 for an open hand"
        )
    if s["basic_points.round_up"] > 1:
        parts.append(f"round up to a multiple of {s['basic_points.round_up']}")
    unit = "doubles" if s["combine"] == "doubles" else f"in {s['unit']}"
    return _those_that_apply(
        {
            f"A win is {', or '.join(shapes)}. Read it in the way that scores most.": True,
            f"Values are {unit}: add them up.": True,
            "A pattern counts once, unless it says for each.": True,
            "Where one pattern replaces another, leave that other out altogether.": (
                any(entry.excludes for entry in rules.entries.values())
            ),
            "Take linked patterns highest first. One counts for each group of sets that shows "
            "it, and joins them; it cannot use two sets that are already joined, directly or "
            "through another.": (any(entry.linked for entry in rules.entries.values())),
            f"A win needs {s['minimum']:,}.": s["minimum"],
            f"The limit is {s['limit']:,}.": s["limit"],
            _limit_hands(rules): _limit_hands(rules),
            f"{basic}: {'; '.join(parts)}.": s["combine"] in ("fu", "doubles"),
            _worth(rules): True,
            "A worth within 4% of its most is rounded up to it.": s["round_up_mangan"],
        }
    )


def _share(times: int, base: int) -> str:
    worth = {0: "", 1: "the worth"}.get(times, f"{times} × the worth")
    return " + ".join(filter(None, [worth, f"{base:,}" if base else ""])) or "nothing"


def how_to_pay(rules: RuleSet) -> str:
    s = {key.removeprefix("payments."): n for key, n in rules.settings.items()}
    most, dealer = s["others_most"], "To or from the dealer,"
    return _those_that_apply(
        {
            f"On a self-draw each loser pays {_share(s['self_draw'], s['base'])}.": True,
            f"On a discard the discarder pays {_share(s['discarder'], s['base'])}, and each other "
            f"loser {_share(s['others'], s['others_base'])}.": True,
            "The discarder pays the others' shares for them.": most == 0,
            f"The others pay {most:,} at most, and the discarder pays the rest.": most > 0,
            f"{dealer} add {s['dealer_bonus']:,} to the worth first.": s["dealer_bonus"],
            f"{dealer} add {s['repeat']:,} to the worth for each repeat of the deal.": s["repeat"],
            f"{dealer} a share is multiplied by {s['dealer']}.": s["dealer"] > 1,
            f"Each counter adds {s['counter']:,} to each share.": s["counter"],
            f"Round each payment up to a multiple of {s['round_up']:,}.": s["round_up"] > 1,
            "The losers then score their own hands, and pay each other the differences.": (
                s["losers_settle"]
            ),
            f"The winner takes the riichi deposits, of {s['play.riichi']:,} each.": s[
                "play.riichi"
            ],
            "Whoever fed the last dragon or wind set of a hand with them all is liable for it.": (
                s["play.liability"]
            ),
            f"At a draw, those not ready pay {s['play.draw_payment']:,} in all to those ready.": (
                s["play.draw_payment"]
            ),
            f"The table is for {TYPICAL_FU} fu.": s["combine"] == "fu",
            f"The table is for {s['basic_points.win']} basic points.": s["combine"] == "doubles",
        }
    )


def payments(rules: RuleSet) -> dict[str, list[str]]:
    """Who pays what for some totals, by the code that pays at the table."""
    s = rules.settings
    if s["combine"] == "sum":
        listed = {*rules.values.values(), s["minimum"], s["limit"]}
        totals = sorted(n for n in listed if n >= max(s["minimum"], 1)) or [1]
        highest = {totals[-1], s["limit"] or totals[-1]}
        totals = sorted({*totals[: MOST_COLUMNS - len(highest)], *highest})
        worths = [points_of(rules, total) for total in totals]
    else:
        least = 0 if s["combine"] == "doubles" else s["minimum"]
        totals = list(range(least, max(len(s["scale"]) or 8, least + 1)))[:MOST_COLUMNS]
        worths = [points_of(rules, *[1] * total) for total in totals]
    rows = {"Total": [f"<b>{total:,}</b>" for total in totals]}
    dealer = s["payments.dealer"] > 1 or s["payments.dealer_bonus"]
    for label, (winner, discarder, payer) in (_PAYERS | (_DEALER if dealer else {})).items():
        gains = np.zeros((len(worths), 4), np.int64)
        for worth, row in zip(worths, gains):
            pay(rules.record, worth, winner, discarder, 0, row)
        if gains[:, payer].any():
            rows[label] = [f"{-n:,}" for n in gains[:, payer]]
    return rows
