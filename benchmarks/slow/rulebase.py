"""`balanced` and the advice, each among three of the `mjai` package's RulebaseBot.

That package is under the AGPL, and needs an older `mahjong` than our tests do. So it has an
environment of its own, whose Python is this script's argument: `make rulebase` sees to that.
"""

import sys
from concurrent.futures import ProcessPoolExecutor

from mjlab import advise, bot, player, tournament

MATCHES, SEED = 80, 0
# After a claim or a riichi, RulebaseBot now and then discards a tile that its own lists forbid.
START = """
import sys
from loguru import logger
from mjai.bot.rulebase import RulebaseBot

class Lawful(RulebaseBot):
    def action_discard(self, tile):
        allowed = [one for one in self.tehai_mjai if not self.forbidden_tiles[one[:2]]]
        if self.self_riichi_declared and not self.self_riichi_accepted:
            allowed = sorted(self.discardable_tiles_riichi_declaration)
        return super().action_discard(tile if tile in allowed else allowed[0])

logger.remove()
Lawful(player_id=int(sys.argv[1])).start()
"""


def advice(seen):
    return advise(seen, quick=True).best


def main(python):
    rival = bot([python, "-c", START], name="RulebaseBot", timeout=60)
    with ProcessPoolExecutor() as processes:
        for ours in player("balanced"), player(advice):
            result = tournament(
                "riichi", [ours, *[rival] * 3], MATCHES, seed=SEED, executor=processes
            )
            if result.stopped:
                raise KeyboardInterrupt
            print(result, end="\n\n", flush=True)


if __name__ == "__main__":
    main(sys.argv[1])
