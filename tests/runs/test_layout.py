import numba
import numpy as np

from mjlab.game.state import Table
from mjlab.runs.bits import pop_lowest
from mjlab.runs.layout import Ints, Record, copy_record, erase, field


class Inner(Record):
    share: float


class Outer(Record, numbers=["first"]):
    small: int = field(np.int8)
    counts: Ints = field(np.uint8, 2, 3)
    inner: Inner
    several: Ints = field(Inner, 2)


def test_a_class_declares_a_dtype():
    inner = np.dtype([("share", "f8")], align=True)
    fields = [("first", "i8"), ("small", "i1"), ("counts", "u1", (2, 3))]
    assert Outer.dtype == np.dtype([*fields, ("inner", inner), ("several", inner, 2)], align=True)
    assert Outer.fits(Outer()) and not Outer.fits(Inner()) and not Outer.fits(Outer.rows(1))


def test_a_copy_of_a_table_leaves_out_no_byte_and_touches_no_other():
    noise = np.random.default_rng(0).integers(1, 256, 3 * Table.dtype.itemsize, np.uint8)
    tables, before = noise.view(Table.dtype), noise.reshape(3, -1).copy()
    numba.njit(lambda target, source: copy_record(target, source))(tables[1], tables[2])
    assert (noise.reshape(3, -1) == before[[0, 2, 2]]).all()
    numba.njit(lambda table: erase(table))(tables[1])
    assert (noise.reshape(3, -1) == before * [[1], [0], [1]]).all()


def test_popping_a_bit():
    pop = numba.njit(lambda mask: pop_lowest(mask))
    assert [pop(0b101000), pop(1 << 40)] == [(3, 0b100000), (40, 0)]
