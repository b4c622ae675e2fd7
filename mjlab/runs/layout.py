"""Records: the blocks of memory that kernels work on, each declared as a class.

    class Own(Record):
        seat: int
        counts: Ints = field(np.uint8, 34)

`Own()` is a NumPy record of zeros. A kernel reads it as `own.seat`, and Python as `own["seat"]`.
It reaches a kernel as one pointer, so a kernel's changes to it are seen by the caller.
"""

import inspect
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any, ClassVar, Protocol, Self, TypeVar, overload

import numpy as np
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic
from numpy.typing import NDArray

Ints = NDArray[np.integer[Any]]
Floats = NDArray[np.floating[Any]]
Internal = Any  # an object of numba's or LLVM's, which ship no types

R = TypeVar("R")
_SCALARS = {int: np.int64, float: np.float64, bool: np.bool_}


def field(element: type, *shape: int) -> Any:
    """A field that is an array of numbers or of records, or a number narrower than 64 bits."""
    return np.dtype((element.dtype if issubclass(element, Record) else element, shape))


class Record:
    dtype: ClassVar[np.dtype[np.void]]

    def __init_subclass__(cls, numbers: Iterable[str] = ()) -> None:
        """`numbers` names more whole-number fields, which come first."""
        fields: list[tuple[str, Any]] = [(name, np.int64) for name in numbers]
        for name, hint in inspect.get_annotations(cls).items():
            declared = vars(cls).get(name, _SCALARS.get(hint))
            fields.append((name, hint.dtype if declared is None else declared))
        cls.dtype = np.dtype(fields, align=True)

    def __new__(cls) -> Self:
        return cls.rows(1)[0]

    @classmethod
    def rows(cls, count: int) -> "Rows[Self]":
        """An array of these records, all zeros."""
        return np.zeros(count, cls.dtype)

    @classmethod
    def fits(cls, value: object) -> bool:
        """Whether the value is one such record."""
        return isinstance(value, np.void) and value.dtype == cls.dtype

    if TYPE_CHECKING:  # what a NumPy record can do

        def __getitem__(self, name: str) -> Any: ...
        def __setitem__(self, name: str, value: Any) -> None: ...
        def copy(self) -> Self: ...
        def tobytes(self) -> bytes: ...


class Rows(Protocol[R]):
    """A NumPy array of records."""

    @overload
    def __getitem__(self, row: int | np.integer[Any] | tuple[int, ...]) -> R: ...
    @overload
    def __getitem__(
        self, rows: slice | tuple[int, int, slice] | Ints | NDArray[np.bool_]
    ) -> "Rows[R]": ...
    @overload
    def __getitem__(self, name: str) -> Any: ...
    def __setitem__(self, where: int | slice | str, value: R | Any) -> None: ...
    def __iter__(self) -> Iterator[R]: ...
    def __len__(self) -> int: ...


def place_of(record: Record) -> int:
    """A record's address in memory."""
    return np.frombuffer(record, np.uint8).ctypes.data  # type: ignore[call-overload]


def _copy_record(_: Internal, target: Internal, source: Internal) -> Internal:
    def emit(context: Internal, builder: Internal, _: Internal, args: Internal) -> None:
        cgutils.raw_memcpy(builder, *args, context.get_constant(types.intp, target.size), 1)

    return (types.none(target, source), emit) if target == source else None


def _erase(_: Internal, record: Internal) -> Internal:
    def emit(context: Internal, builder: Internal, _: Internal, args: Internal) -> None:
        cgutils.memset(builder, args[0], context.get_constant(types.intp, record.size), 0)

    return types.none(record), emit


# For kernels. They work on the whole block, so no field can be left out.
copy_record = intrinsic(_copy_record)  # copy_record(target, source)
erase = intrinsic(_erase)  # erase(record) fills it with zeros
