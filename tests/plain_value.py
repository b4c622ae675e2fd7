"""The value of a hand by plain recursion on `shanten` and `score`: the search's slow twin."""

import functools

from mjlab import hand, position, ruleset, score, shanten
from mjlab.decisions.advice.evaluator import Asked, Evaluator
from mjlab.decisions.advice.outlook import alone_for
from mjlab.decisions.advice.rates import measured
from mjlab.decisions.advice.values import GAIN, WIN
from mjlab.decisions.danger.belief import CLASS_OF
from mjlab.hands.hand import Hand, Meld, tiles
from mjlab.hands.tiles import NAMES, kind

DRAWN, SPEED = 0.8, 1.1  # at a table, how readily a winning tile is drawn, and a useful one comes


def changed(counts, kinds, by):
    return tuple(n + by * kinds.count(k) for k, n in enumerate(counts))


def plain_values(
    text, rules="riichi", *, draws, exchanges, objective="gain", indicators="", let_go=None
):
    """Each discard's greatest chance to win, or expected gain, with nobody else winning.

    With `let_go`, others discard so many tiles of each class for each draw, to be claimed.
    """
    root, rules = hand(text), ruleset(rules)
    shown = [kind(name) for name in tiles(indicators)]
    unseen = [4 - held - shown.count(k) for k, held in enumerate(root.all_counts)]
    riichi = bool(rules.settings["play.riichi"]) and not any(m.claimed for m in root.melds)
    flowers = "" if rules.settings["wall.flowers"] else None
    widening = measured()["widening"] if exchanges else 0

    def whole(counts, melds):
        reds = tuple(map(min, root.reds, counts[4:27:9]))
        new = (Meld(tuple(NAMES[k] for k in meld), claimed=True) for meld in melds)
        return Hand(counts, reds, (*root.melds, *new))

    @functools.cache
    def away(counts, melds):
        return shanten(whole(counts, melds), rules)

    @functools.cache
    def prize(counts, melds, k, self_draw):
        if away(counts, melds) or away(changed(counts, (k,), 1), melds) == 0:
            return None
        how = {"riichi": riichi, "indicators": indicators, "flowers": flowers}
        found = score(whole(counts, melds), NAMES[k], rules, self_draw=self_draw, **how)
        return None if not found.legal else found.gain if objective == "gain" else 1

    def after(before, counts, melds, k, spare):
        """The hands that a discard can leave, after taking kind k, with their exchanges left."""
        for gone in (gone for gone, held in enumerate(counts) if held and gone != k):
            kept = changed(counts, (gone,), -1)
            used = away(kept, melds) - before + 1
            if used <= min(spare, 1):
                yield kept, melds, spare - used

    def draws_of(counts, melds, spare, k):
        return after(away(counts, melds), changed(counts, (k,), 1), melds, k, spare)

    def claims(counts, melds, spare, k, sets):
        for meld in sets:
            rest = changed(changed(counts, (k,), 1), meld, -1)
            if min(rest) >= 0 and sum(rest):
                yield from after(away(counts, melds), rest, tuple(sorted([*melds, meld])), k, spare)

    def chows(k):
        return [(s, s + 1, s + 2) for s in range(k - 2, k + 1) if 0 <= s < 27 and s % 9 < 7]

    def left_for(counts, melds):
        held = changed(counts, sum(melds, ()), 1)
        left = {k: n - max(held[k] - root.counts[k], 0) for k, n in enumerate(unseen)}
        return {k: n for k, n in left.items() if n > 0}

    def fewest_steps(roots):
        steps, queue = dict.fromkeys(roots, 0), list(roots)
        for one in queue:
            for k in left_for(*one[:2]) if steps[one] + max(away(*one[:2]), 1) <= draws else ():
                for child in *draws_of(*one, k), *claims(*one, k, [(k, k, k), *chows(k)]):
                    if child not in steps:
                        steps[child] = steps[one] + 1
                        queue.append(child)
        return steps

    @functools.cache
    def value(counts, melds, spare, turn):
        if away(counts, melds) + 1 > draws - turn:
            return 0
        left, hiding = left_for(counts, melds), sum(unseen) - turn
        if let_go:
            climbed = steps[counts, melds, spare]
            hiding = sum(unseen) - 4 * (turn - climbed) / (climbed + 1)
        wider = (SPEED if let_go else 1) * (1 + widening * turn) if away(counts, melds) else 1
        drawn = stay = value(counts, melds, spare, turn + 1)
        for k, n in left.items():
            if (won := prize(counts, melds, k, True)) is not None:
                drawn += n * (DRAWN if let_go else 1) / hiding * (won - stay)
                continue
            best = max(
                [stay, *(value(*one, turn + 1) for one in draws_of(counts, melds, spare, k))]
            )
            drawn += wider * n / (sum(unseen) - turn) * (best - stay)
        if not let_go:
            return drawn

        better, wins = [], []
        for k, n in left.items():
            offered = n * let_go[CLASS_OF[k]]
            if (won := prize(counts, melds, k, False)) is not None:
                wins.append((offered, won))
                continue
            for seats, sets in (1, [(k, k, k)]), (1 / 3, chows(k)):
                hands = claims(counts, melds, spare, k, sets)
                best = max((value(*one, turn + 1) for one in hands), default=0)
                if best > drawn * (1 + 1e-12):
                    better.append((wider * seats * offered, best))
        rate = sum(n for n, _ in better)
        total = drawn + sum(n * (best - drawn) for n, best in better) / (sum(unseen) + rate / 2)
        outs = sum(n for n, _ in wins)
        passes = (1 - outs / (3 * hiding)) ** 3
        won = sum(n * won for n, won in wins) / outs if wins else 0
        return passes * total + (1 - passes) * won

    kept = {k: changed(root.counts, (k,), -1) for k, held in enumerate(root.counts) if held}
    least = min(away(counts, ()) for counts in kept.values())
    roots = {k: (one, (), max(exchanges - away(one, ()) + least, 0)) for k, one in kept.items()}
    steps = fewest_steps(roots.values()) if let_go else {}
    return {k: value(*one, 0) for k, one in roots.items()}


def searched(
    text, rules="riichi", *, draws, exchanges, objective="gain", indicators="", let_go=None
):
    """The same from the search, without the estimate that `advise` adds to it."""
    seen = position(text, rules, indicators=indicators, rivers={} if let_go else None)
    evaluator = Evaluator(seen, draws, Asked(objective == "win", None, exchanges, 6, None))
    if let_go:
        evaluator.rates = evaluator.rates.copy()
        evaluator.rates["claimed_win"], evaluator.outlook = let_go, alone_for(draws)
        evaluator.rates["drawn_win"] = DRAWN
        evaluator.let_go[:] = evaluator.in_wall[:] = 1
        evaluator.seen = position(text, rules, indicators=indicators)  # so no flower is to come
        evaluator.goal = evaluator.goal._replace(rates=evaluator.rates, speed=SPEED)
        for name in "discards", "offers":
            evaluator.outlook["turns"][name][..., :draws] = 1
    kinds = [k for k, held in enumerate(seen.hand.counts) if held]
    values = evaluator.search(evaluator.view, sum(1 << k for k in kinds), "wait")
    return {k: values[k, WIN if objective == "win" else GAIN] for k in kinds}
