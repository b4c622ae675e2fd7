"""What a seeded result depends on, so that two installations can be compared."""

import functools
import hashlib
from pathlib import Path

from mjlab.runs.version import __version__

_PACKAGE = Path(__file__).parents[1]


@functools.cache
def identity() -> dict[str, str]:
    """The version, and a digest of each source file, rule set and fitted file."""
    found = {"version": __version__}
    for path in sorted(_PACKAGE.rglob("*")):
        name = path.relative_to(_PACKAGE).as_posix()
        if path.suffix in (".py", ".toml", ".json", ".csv") and "/." not in f"/{name}":
            # As text, since git may give a clone on Windows other line ends.
            found[name] = hashlib.sha256(path.read_text("utf-8").encode()).hexdigest()
    return found


def difference(theirs: dict[str, str]) -> str:
    """How another installation differs from this one, in a few words; empty if it does not."""
    ours = identity()
    if not theirs:
        return "no mjlab, or an older one"
    if theirs["version"] != ours["version"]:
        return f"mjlab {theirs['version']}"
    changed = [name for name in ours if theirs.get(name) != ours[name]]
    return f"another {', '.join(changed[:3])}" if changed else ""
