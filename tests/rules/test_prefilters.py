import numba
import numpy as np
from sizes import size
from winning_hands import winning_hands

from mjlab.rules.bytecode import evaluate
from mjlab.rules.features import ALL_PLACES, QUESTIONS, WAIT, describe_sets, summarize
from mjlab.rules.patterns import Pattern, library
from mjlab.rules.rulesets import ruleset
from mjlab.rules.scoring import Sheet, appraise

PARTS = ["tiles", "chows", "pungs", "pair", "kongs", "concealed_pungs", "chows.times(2)"]
CUTS = ["hand.{}", "(hand.{} & 'winds')", "(hand.{} & 'suited')", "(hand.{} - '5')"]
ASKS = [
    *("{}", "~{}", "{}.only('123 winds')", "~{}.only('suited')", "{}.like('1a 2b')"),
    *(
        f"{{}}.{count} {test}"
        for count in ("count", "kinds", "suits")
        for test in ("== 0", "== 2", "!= 1", "< 2", "<= 2", "> 1", ">= 0", ">= 3", "- 1")
    ),
]


def test_a_prefilter_never_turns_away_a_pattern_that_occurs():
    assert sum(bits for *_, bits in QUESTIONS) < 64
    whens = [ask.format(cut.format(part)) for part in PARTS for cut in CUTS for ask in ASKS]
    patterns = [*library().values(), *(Pattern("made_up", when) for when in whens)]
    needed, barred = np.array([pattern.bytecode[:2] for pattern in patterns]).T
    summary_of, sheet, passed_over = numba.njit(lambda x: summarize(x)), Sheet(), 0
    for rules in map(ruleset, ["mcr", "riichi", "taiwanese"]):
        for win in winning_hands(rules, size(300, 5000)):
            assert appraise(rules.record, win.record, sheet)
            registers = sheet["registers"]
            describe_sets(sheet["reading"], ALL_PLACES, registers)
            registers[WAIT] = sheet["wait"]
            summary = summary_of(registers)
            for n in np.flatnonzero(needed & ~summary | barred & summary):
                assert evaluate(patterns[n].bytecode, 0, registers) == 0, (patterns[n], win)
                passed_over += 1
    assert passed_over > 100_000
