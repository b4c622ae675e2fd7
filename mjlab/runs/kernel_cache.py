"""Keep compiled kernels on disk. This rests on numba's internals, so `jit` can do without it."""

import contextlib
import functools
import hashlib
import pickle
import sys

import numba
import numpy as np
from numba.core import caching, serialize

from mjlab.runs import linking
from mjlab.runs.files import write
from mjlab.runs.layout import Internal
from mjlab.runs.progress import note
from mjlab.runs.sources import cache_folder

_CHECKSUM = 32  # bytes at the head of each file


class _Locator:
    """Tells numba where a kernel is cached: outside the install, which may be read-only."""

    def __init__(self, function: Internal) -> None:
        self.folder = cache_folder(function.__module__)
        self.line = function.__code__.co_firstlineno

    @classmethod
    def from_function(cls, function: Internal, file: str) -> "_Locator":
        return cls(function)

    def ensure_cache_path(self) -> None:
        self.folder.mkdir(parents=True, exist_ok=True)

    def get_cache_path(self) -> str:
        return str(self.folder)

    def get_source_stamp(self) -> str:
        return self.folder.name

    def get_disambiguator(self) -> str:
        return str(self.line)


class _Store(caching.CompileResultCacheImpl):
    """Saves a kernel with the list of routines that it calls, and loads those first."""

    _locator_classes = (_Locator,)

    def reduce(self, compiled: Internal) -> Internal:
        return linking.links_of(compiled), super().reduce(compiled)

    def rebuild(self, context: Internal, saved: Internal) -> Internal:
        links, code = saved
        for wanted in links:
            linking.link(wanted)
        return super().rebuild(context, code)


class _Files:
    """Stands in for numba's index, which two processes can leave pointing at each other's code.

    Each signature has a file of its own, written whole and with a checksum: damaged machine code
    would crash Python rather than raise an error.
    """

    def __init__(self, function: Internal, linked: bool) -> None:
        self.folder, self.name = cache_folder(function.__module__), function.__name__
        versions = numba.__version__, np.__version__, sys.version_info[:2]
        self.made_with = linked, numba.config.BOUNDSCHECK, *versions

    def _file(self, key: Internal) -> Internal:
        digest = hashlib.sha256(repr((key, self.made_with)).encode()).hexdigest()
        return self.folder / f"{self.name}-{digest[:16]}.kernel"

    def load(self, key: Internal) -> Internal:
        content = self._file(key).read_bytes()
        checksum, code = content[:_CHECKSUM], content[_CHECKSUM:]
        return pickle.loads(code) if hashlib.sha256(code).digest() == checksum else None

    def save(self, key: Internal, compiled: Internal) -> None:
        code = serialize.dumps(compiled)
        write(self._file(key), hashlib.sha256(code).digest() + code, overwrite=True)


class _Cache(caching.FunctionCache):
    """A cache that costs only time when it is damaged or cannot be written."""

    _impl_class = _Store

    def __init__(self, function: Internal, linked: bool) -> None:
        super().__init__(function)
        self._cache_file = _Files(function, linked)

    def load_overload(self, signature: Internal, context: Internal) -> Internal:
        try:
            compiled = super().load_overload(signature, context)
        except OSError:
            compiled = None
        if compiled is None:
            _announce()
        return compiled

    def save_overload(self, signature: Internal, compiled: Internal) -> None:
        with contextlib.suppress(OSError, ValueError):
            super().save_overload(signature, compiled)


@functools.cache
def _announce() -> None:
    note("mjlab is compiling its kernels. This happens once; they are kept for next time.")


def keep(dispatcher: Internal, *, linked: bool) -> None:
    """Have numba load and save this function's machine code."""
    dispatcher._cache = _Cache(dispatcher.py_func, linked)
