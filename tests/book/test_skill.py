import pandas as pd
from chapters import assert_checks, assert_explores

from mjbook import skill as show
from mjbook.studies.luck import sessions
from mjlab import estimate, play, study
from mjlab.studies.thumb import best, choices, honors_last, nearest

LEADS = pd.DataFrame(
    {"mean": [10, 1], "low": [0, 0.5], "high": [20, 1.5], "deviation": [100, 50]},
    ["riichi", "zung_jung"],
)


def test_the_explorer_follows_the_normal_distribution():
    assert_explores(lambda: show.explore_luck(LEADS))
    explorer = show.explore_luck(LEADS)  # after 100 hands, a lead of one standard deviation
    assert "84.1% of the time (95%: 50.0% to 97.7%)" in explorer.out.value
    explorer.controls["edge"].value = 2.0
    assert "lead by 2,000 points, give or take 1,000, and is ahead 97.7%" in explorer.out.value


def test_a_session_meets_each_wall_once_and_a_part_session_is_left_out():
    rows = play("riichi", ["balanced", "fast", "fast", "fast"], 44, record=True, workers=1).by_hand
    gains = rows.pivot(index="hand", columns="player", values="gain")
    leads = []
    for sequence in range(4):
        total = gains.loc[[4 * wall + (sequence - wall) % 4 for wall in range(10)]].sum()
        leads += list(total.balanced - total.drop("balanced"))
    (found,) = sessions(rows, 10).itertuples()
    assert (found.sessions, found.lead) == (12, sum(leads))
    assert found.squares == sum(lead**2 for lead in leads)
    assert found.ahead == sum((lead > 0) + (lead == 0) / 2 for lead in leads)


def keep_dragons(seen):
    if seen.suggestion in show.DRAGONS and list(seen.hand).count(seen.suggestion) == 1:
        return best(nearest(seen), lambda one: not (one.lone_honor and one.move in show.DRAGONS))


def keep_dragons_at_any_cost(seen):
    if seen.suggestion in show.DRAGONS:
        return best(choices(seen), lambda one: (one.move not in show.DRAGONS, one.shanten))


def test_the_checks_of_rules():
    assert_checks(
        show.check_quiet,
        [lambda seen: seen.suggestion[-2:] if "riichi" in seen.suggestion else None],
        [(lambda seen: seen.suggestion, "riichi"), (lambda seen: seen.suggestion[-2:], "it plays")],
    )
    wrongs = [(lambda _: None, "lets the"), (honors_last, "it plays")]
    wrongs.append((keep_dragons_at_any_cost, "farther"))
    assert_checks(show.check_dragons, [keep_dragons], wrongs)


def test_the_check_of_patience():
    rows = study("heuristics").query("rule == 'fold_when_far' and rules == 'riichi' and has_rule")
    gain, hands = estimate(rows, "gain"), rows.hands.sum()
    ratio = (gain.high - gain.low) / 20
    wrongs = [(hands * ratio, "four times"), (hands * (2 * ratio) ** 2, "half")]
    assert_checks(show.check_patience, [round(hands * ratio**2, -3)], wrongs)
