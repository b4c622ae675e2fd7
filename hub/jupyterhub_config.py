"""A shared server for a class. See docs/teaching.md."""

import os
import sys
from pathlib import Path

c = get_config()  # noqa: F821 (JupyterHub supplies it)

# Only this machine can connect, until the command line gives an address and a certificate.
c.JupyterHub.ip = "127.0.0.1"

# Each learner has a Unix account, with its own password. No other account may sign in.
c.PAMAuthenticator.allowed_groups = {os.environ.get("MJLAB_CLASS", "mjlab-class")}
c.Authenticator.allow_existing_users = False

c.Spawner.cmd = [str(Path(sys.executable).with_name("jupyterhub-singleuser"))]
c.Spawner.notebook_dir = "~/mjlab"
c.Spawner.default_url = "/lab/tree/lessons"
c.Spawner.http_timeout = c.Spawner.start_timeout = 300  # a whole class starts at once
c.Spawner.args = [
    # Any account on the machine could listen to a kernel's TCP ports.
    "--KernelManager.transport=ipc",
    "--LabApp.extension_manager=readonly",
    "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
]
c.Spawner.environment = {"MJLAB_CACHE": os.environ["MJLAB_CACHE"], "OPENBLAS_NUM_THREADS": "1"}
