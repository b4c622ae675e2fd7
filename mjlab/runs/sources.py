"""Where the cache keeps what a module computes: under a digest of all the source that it imports.

numba's own cache watches only the file that a function is in, so it would keep serving old
machine code after an edit to a callee or a constant in another module.
"""

import ast
import functools
import hashlib
import os
from pathlib import Path

import platformdirs

_ROOT = Path(__file__).parents[2]


def cache_root() -> Path:
    given = os.environ.get("MJLAB_CACHE")
    return Path(given or platformdirs.user_cache_dir("mjlab", appauthor=False))


def cache_folder(module: str) -> Path:
    """The folder for whatever is computed by this module and the mjlab modules it imports."""
    return cache_root() / f"{module}-{_digest(module)}"


@functools.cache
def _digest(module: str) -> str:
    modules = [module]
    for name in modules:
        modules += [imported for imported in _source(name)[1] if imported not in modules]
    return hashlib.sha256(b"".join(_source(name)[0] for name in modules)).hexdigest()[:16]


@functools.cache
def _source(module: str) -> tuple[bytes, list[str]]:
    """A module's text, and the mjlab modules that it imports at its top level."""
    text = _path(module).read_bytes()
    names = []
    for node in ast.parse(text).body:
        if isinstance(node, ast.ImportFrom):
            names += [str(node.module), *(f"{node.module}.{name.name}" for name in node.names)]
        elif isinstance(node, ast.Import):
            names += [name.name for name in node.names]
    return text, [name for name in names if name.startswith("mjlab.") and _path(name).is_file()]


def _path(module: str) -> Path:
    return _ROOT.joinpath(*module.split(".")).with_suffix(".py")
