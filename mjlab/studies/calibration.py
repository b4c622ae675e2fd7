"""The danger model tested on some played hands, and refitted to them."""

from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

import pandas as pd
from scipy.special import stdtrit

from mjlab.decisions.danger.belief import Model
from mjlab.decisions.danger.models import VERSION, Numbers, model_for, read_models, record_of
from mjlab.game import events as e
from mjlab.runs import files
from mjlab.runs.arithmetic import LOG2
from mjlab.runs.display import Parts, Report
from mjlab.runs.intervals import estimate
from mjlab.runs.layout import Floats
from mjlab.studies.fits.danger import fit
from mjlab.studies.fits.forecasts import Forecasts, forecast, log_loss, observe, rate_interval
from mjlab.studies.review import Hands, hands_of

FEWEST_HANDS, MOST_DISCARDS, MOST_WAITS = 20, 50_000, 1500
BANDS = (0, 0.001, 0.003, 0.01, 0.03, 0.1, 1)


@dataclass(frozen=True, repr=False, eq=False)
class DangerCheck(Report):
    rules: str
    hands: int
    calibration: pd.DataFrame  # the shipped model's chances by band, against what was so
    scores: pd.DataFrame  # on the odd hands, after refitting on the even ones
    _numbers: Numbers

    @property
    def model(self) -> Model:
        """The refitted model that was scored, for `danger(position, model=...)`."""
        return record_of(self._numbers)

    def save(self, path: files.Where, *, overwrite: bool = False) -> Path:
        """Write the refitted model as JSON, for `read_model`."""
        fields = {"hands": (self.hands + 1) // 2, "models": {self.rules: self._numbers}}
        text = files.to_json("danger model", VERSION, fields)
        return files.write(path, text, overwrite=overwrite)

    def verdict(self) -> str:
        row = self.scores.loc["refitted"]
        words = "No detectable difference between the refitted model and the shipped one"
        if row.high < 0 or row.low > 0:
            words = (
                f"The refitted model is {'better' if row.high < 0 else 'worse'} than the shipped"
            )
        return f"{words}: {row.gap:+.2f} bits a hand (95%: {row.low:+.2f} to {row.high:+.2f})."

    def bands(self) -> pd.DataFrame:
        """The calibration, in percent."""
        shown = self.calibration.iloc[:, 1:].map("{:.3%}".format)
        shown.insert(0, "tiles", self.calibration.tiles.map("{:,}".format))
        return shown

    def _parts(self) -> Parts:
        return [self.bands().reset_index(), self.scores.round(2), self.verdict()]


def read_model(path: files.Where) -> Model:
    """A model that `DangerCheck.save` wrote, for `danger(position, model=...)`."""
    numbers, *others = read_models(path).values()
    if others:
        raise ValueError(f"{path} does not hold the numbers of one danger model: save it again")
    return record_of(numbers)


def _calibration(made: Forecasts) -> pd.DataFrame:
    bands = {"0": made.chance == 0}
    for low, high in pairwise(BANDS):
        bands[f"{100 * low:g}-{100 * high:g}%"] = (made.chance > low) & (made.chance <= high)
    rows = {}
    for name, inside in bands.items():
        if inside.any():
            hand, chance, dealt_in = (column[inside] for column in made)
            rows[name] = len(hand), chance.mean(), dealt_in.mean(), *rate_interval(hand, dealt_in)
    columns = ["tiles", "predicted", "observed", "low", "high"]
    return pd.DataFrame(rows.values(), pd.Index(rows, name="band"), columns)


def _scores(rivals: dict[str, Floats], made: Forecasts) -> pd.DataFrame:
    losses = {name: log_loss(chance, made.dealt_in) / LOG2 for name, chance in rivals.items()}
    odd = made.hand % 2 == 1
    bits = pd.DataFrame(losses)[odd].groupby(made.hand[odd].astype(int)).sum().rename_axis("batch")
    rows = bits.reset_index().melt("batch", var_name="model", value_name="bits")
    gaps = estimate(rows, "bits", per=None, by="model", against="shipped")
    gap, error = (gaps[name].reindex(list(rivals), fill_value=0) for name in ("mean", "error"))
    margin = stdtrit(len(bits) - 1, 0.975) * error  # there may be as few as ten hands
    return pd.DataFrame(
        {"bits": bits.mean(), "gap": gap, "low": gap - margin, "high": gap + margin}
    )


def check_danger(games: Hands) -> DangerCheck:
    """Test the danger model on every tile that could have been discarded, and refit it."""
    games = hands_of(games)
    if len(games) < FEWEST_HANDS:
        raise ValueError(f"checking danger needs {FEWEST_HANDS} hands or more, not {len(games)}")
    rules, discards = games[0].rules, sum(len(game.events(e.DISCARDED)) for game in games)
    found = observe(games, max(-(-discards // MOST_DISCARDS), 1))
    even = found.games % 2 == 0
    if not found.costs[even].any() or len(set(found.games[~even])) < 2:
        raise ValueError("too few of these hands were ever ready to win: bring more")
    made, numbers = forecast(model_for(rules), found), fit(found.rows(even), most=MOST_WAITS)
    rivals = {
        "one rate": made.dealt_in[made.hand % 2 == 0].mean(),
        "shipped": made.chance,
        "refitted": forecast(record_of(numbers), found).chance,
    }
    return DangerCheck(rules.name, len(games), _calibration(made), _scores(rivals, made), numbers)
