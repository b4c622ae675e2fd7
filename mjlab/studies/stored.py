"""Results that are too slow to make on demand, and so are stored with the package.

A *study* is a tidy frame that the book shows. It is made by the module of its name in
`mjbook.studies`, and stored beside that. The *fitted files* are inputs to play, like published
weights: they are made again only when a statistical test of one fails.
"""

import importlib
import importlib.util
import pkgutil
import zlib
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd

from mjlab.chances.offers import stored as offers
from mjlab.decisions.advice import estimate, rates
from mjlab.decisions.aims import tuned
from mjlab.decisions.danger import models
from mjlab.players.networks import network
from mjlab.runs import files
from mjlab.runs.afresh import recall
from mjlab.runs.inputs import plain, unknown
from mjlab.studies import offered, training
from mjlab.studies.fits import danger as danger_fit
from mjlab.studies.fits import estimate as estimate_fit
from mjlab.studies.fits import rates as rates_fit
from mjlab.studies.fits import tuning

VERSION = 2


class Stored(NamedTuple):
    folder: Path
    make: Callable[..., dict[str, str]]  # make(workers=, executor=) gives each file's text, by name

    def rebuild(self, **where: Any) -> list[Path]:
        """Nothing is replaced until all is made."""
        files.check_folder(self.folder)
        texts = self.make(**where)
        return [files.write(self.folder / name, texts[name], overwrite=True) for name in texts]


FITTED = {
    "constants": Stored(tuned.FILE.parent, tuning.fitted_file),
    "danger": Stored(models.FILE.parent, danger_fit.fitted_file),
    "rates": Stored(rates.FILE.parent, rates_fit.fitted_file),
    "estimate": Stored(estimate.FILE.parent, estimate_fit.fitted_file),
    "networks": Stored(network.SHIPPED, training.fitted_files),
}


def results() -> dict[str, Stored]:
    """All that is stored but the fitted files."""
    studies = {name: Stored(_folder(), partial(_study_file, name)) for name in study_names()}
    return {"offers": Stored(offers.PATH.parent, offered.offers_file)} | studies


def study_names() -> list[str]:
    return [module.name for module in pkgutil.iter_modules([str(_folder())])]


def study(name: str) -> pd.DataFrame:
    """A stored study, as a tidy frame. Its `attrs` say how it was made. See docs/playing.md."""
    if not isinstance(name, str) or plain(name) not in study_names():
        raise ValueError(unknown("study", name, study_names()))
    name = plain(name)
    return recall(name, partial(_read, name), partial(_make, name)).copy()


def checksum(name: str) -> int:
    """Of a study at its smallest size. If this has changed, the stored one is stale."""
    module = _module(name)
    sample = module.make(module.SAMPLE, workers=1, executor=None)
    return zlib.crc32(sample.to_csv(float_format="%.6g", lineterminator="\n").encode())


def _folder() -> Path:
    book = importlib.util.find_spec("mjbook")
    if not book or not book.origin:
        raise ValueError("the book is missing: install mjlab again, as the README shows")
    return Path(book.origin).with_name("studies")


def _module(name: str) -> Any:
    return importlib.import_module(f"mjbook.studies.{name}")


def _make(name: str, **where: Any) -> pd.DataFrame:
    return _module(name).make(_module(name).SIZE, **where)


def _study_file(name: str, **where: Any) -> dict[str, str]:
    frame, module = _make(name, **where), _module(name)
    about = {"command": f"mjlab study {name}", "size": module.SIZE, "seed": module.SEED}
    about["checksum"] = checksum(name)
    cells = frame.astype(object).where(frame.notna(), None)  # JSON has no NaN
    table = cells.to_dict("split", index=False)
    return {f"{name}.json": files.to_json("study", VERSION, {"about": about} | table)}


def _read(name: str) -> pd.DataFrame:
    fields = files.read_json(_folder() / f"{name}.json", "study", VERSION)
    frame = pd.DataFrame(fields["data"], columns=fields["columns"])
    frame.attrs = fields["about"]
    return frame
