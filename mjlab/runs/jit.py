"""Compile kernels on first use.

Two things make that quick: `linking`, and `kernel_cache`. Both rest on numba's internals, which a
new numba may change. So they are tried on a tiny kernel before any other is compiled, and what
fails is left out, down to plain `njit`. The results are the same; only the waits are longer.
"""

import contextlib
import functools
import threading
from collections.abc import Callable
from typing import Any, NamedTuple, ParamSpec, TypeVar

import numba
import numpy as np
from numba.extending import intrinsic

from mjlab.runs import linking
from mjlab.runs.layout import Internal, Ints, Record, field, place_of
from mjlab.runs.progress import note
from mjlab.runs.sources import cache_folder

P = ParamSpec("P")
R = TypeVar("R")


class Aids(NamedTuple):
    """Which uses of numba's internals work with the numba that is installed."""

    linking: bool
    cache: bool


class Compiled:
    """A function that is compiled when Python or a kernel first calls it."""

    def __init__(self, function: Any, *, allocates: bool = False, inline: bool = False) -> None:
        functools.update_wrapper(self, function)
        self.function, self.allocates, self.inline = function, allocates, inline
        self.built: Any = None
        cache_folder(function.__module__)  # digest the source now: it may be edited later
        with contextlib.suppress(Exception):  # `aids` will find that linking fails
            linking.register(self)

    def build(self, using: Aids) -> Any:
        options: dict[str, Any] = {"nogil": True, "error_model": "numpy"}
        if using.linking:
            options |= {"_nrt": self.allocates, "no_cfunc_wrapper": True}
            options |= {"forceinline": self.inline, "no_cpython_wrapper": self.inline}
        dispatcher = numba.njit(self.function, **options)
        if using.cache and not self.inline:
            from mjlab.runs.kernel_cache import keep

            keep(dispatcher, linked=using.linking)
        return dispatcher

    @property
    def dispatcher(self) -> Any:
        if self.built is None:
            with _choosing:  # two threads must not each build one
                self.built = self.built or self.build(aids())
        return self.built

    @property
    def _numba_type_(self) -> Any:
        """What numba sees when a kernel calls this. None leaves it to `linking`."""
        return None if aids().linking else numba.typeof(self.dispatcher)

    def __call__(self, *args: Any) -> Any:
        if self.inline:  # it has no entry for Python, so the call would crash
            raise TypeError(f"only kernels can call {self.function.__name__}")
        return self.dispatcher(*args)


def kernel(function: Callable[P, R]) -> Callable[P, R]:
    """Compile on the first call, to code that releases the GIL and is cached on disk."""
    return Compiled(function, allocates=True)  # type: ignore[return-value]


def routine(function: Callable[P, R]) -> Callable[P, R]:
    """A kernel that allocates nothing, and so is spared counting references to its arrays."""
    return Compiled(function)  # type: ignore[return-value]


def inlined(function: Callable[P, R]) -> Callable[P, R]:
    """A small routine, compiled into each caller so that the call costs nothing."""
    return Compiled(function, inline=True)  # type: ignore[return-value]


def macro(function: Callable[P, R]) -> Callable[P, R]:
    """A line or two that is pasted into each caller. Unlike a routine, it may return records."""
    return numba.njit(function, inline="always")


def direct(function: Callable[..., Any], *fixed: object) -> Callable[..., Any]:
    """A routine with its first arguments given, for Python to call many times, cheaply.

    All its callers must pass the same types.
    """
    return (linking.bound if aids().linking else functools.partial)(function, *fixed)


def address_of(function: Callable[..., int], value: object, record: object) -> int:
    """For `call_at`: where a routine of such a value and record is, or 0 if there is no telling."""
    return linking.address_of(function, value, record) if aids().linking else 0


def _call_at(_: Internal, address: Internal, value: Internal, record: Internal) -> Internal:
    signature = numba.int64(numba.int64, value, numba.int64)
    if aids().linking:
        return signature, linking.emit_call_at
    return signature, lambda context, builder, _, args: args[0]  # there is no address to call


# For kernels: `call_at(address, value, record's address)` calls a routine that was chosen at run
# time, and so need not be compiled unless it is used.
call_at = intrinsic(_call_at)


# The trial: a record goes from Python through each sort of call.


class _Trial(Record):
    numbers: Ints = field(np.int64, 2)


@routine
def _count_up(numbers: Ints) -> int:
    numbers[0] += 1
    return numbers[0]


@inlined
def _count_twice(numbers: Ints) -> int:
    return _count_up(numbers) + _count_up(numbers)


@routine
def _count_in(more: int, record: _Trial) -> int:
    return more + _count_twice(record.numbers)


@routine
def _try_calls(record: _Trial, function: int, place: int) -> int:
    return call_at(function, 10, place) if function else _count_in(10, record)


_choosing = threading.RLock()
_chosen: list[Aids] = []  # the last is in use, or on trial


def _works(using: Aids) -> bool:
    _chosen.append(using)
    trial: Any = _count_up, _count_twice, _count_in, _try_calls
    record = _Trial()
    try:
        for function in trial:
            function.built = function.build(using)
        addresses = address_of(_count_in, 10, record), place_of(record)
        return direct(_try_calls, record)(*addresses) == 10 + 1 + 2
    except Exception:  # changed internals can raise anything
        return False


def aids() -> Aids:
    """The most help that works. The first call finds out."""
    with _choosing:
        if not _chosen:
            try:
                _choose()
            except BaseException:  # such as Stop: a choice on trial must not stay in use
                _chosen.clear()
                raise
        return _chosen[-1]


def _choose() -> None:
    if numba.config.DISABLE_JIT:
        raise ValueError("mjlab's kernels do not run as plain Python: unset NUMBA_DISABLE_JIT")
    if _works(Aids(linking=True, cache=True)):
        return
    if not _works(Aids(linking=False, cache=True)):
        _chosen.append(Aids(linking=False, cache=False))
    when = "the first time" if _chosen[-1].cache else "at every start"
    note(
        f"mjlab was not made for numba {numba.__version__}, so compiling takes longer, {when}. "
        "The results are the same. A newer mjlab or an older numba should mend it."
    )
