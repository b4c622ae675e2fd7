"""Take the fingerprint in another process, set up as another machine might be."""

import json
import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[1]
FINGERPRINT = ROOT / "tests" / "machines" / "fingerprint.py"
EXPECTED = json.loads(FINGERPRINT.with_suffix(".json").read_text())


def run(*command, **variables):
    """What a command printed, on each stream. It must succeed."""
    done = subprocess.run(command, env=os.environ | variables, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout[-3000:] + done.stderr[-3000:]
    return done.stdout, done.stderr


def fingerprint(*parts, first="", python=sys.executable, **variables):
    """The checksums and the notes of a process that runs the code in `first` before mjlab."""
    code = f"{first}\nimport runpy; runpy.run_path({str(FINGERPRINT)!r}, run_name='__main__')"
    out, notes = run(python, "-c", code, *parts, **variables)
    return json.loads(out), notes
