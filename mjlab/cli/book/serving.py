"""JupyterLab, with the kernels compiling behind it. `make lab` runs this module."""

import os
import subprocess
import sys
from collections.abc import Sequence

_WARM = "from mjlab.cli.warming import warm_in_background; warm_in_background()"


def serve(options: Sequence[str]) -> None:
    from jupyterlab.labapp import LabApp  # slow to import

    as_root = hasattr(os, "geteuid") and os.geteuid() == 0  # as in a container
    # The compiler ends when its input closes, which happens however this process ends.
    with subprocess.Popen(
        [sys.executable, "-P", "-c", _WARM],
        stdin=subprocess.PIPE,
        env=os.environ | {"MJLAB_QUIET": "1"},
        start_new_session=True,  # Ctrl-C is for JupyterLab, which may be told to go on
    ):
        LabApp.launch_instance([*options, *["--allow-root"] * as_root])


if __name__ == "__main__":
    serve(sys.argv[1:])
