"""Let one kernel call another by name, as C does, instead of absorbing its code.

numba copies a callee into each caller and optimises it again there, at every level, and compiles it
anew for each constant argument. docs/validation.md gives the time that linking saves. It rests on
numba's internals, so nothing here touches them until it is called, and `jit` can do without it.
"""

import functools
import hashlib
import importlib
from collections.abc import Callable, Sequence
from types import SimpleNamespace

import numba
import numpy as np
from llvmlite import binding
from numba import types
from numba.core import cgutils

from mjlab.runs.layout import Internal

Link = tuple[str, str, tuple[Internal, ...]]  # a routine's module, name and argument types

_LINKS: dict[str, Link] = {}  # by symbol
_ENTRIES: dict[Internal, Callable[..., Internal]] = {}  # by routine
_ADDRESSES: dict[Internal, int] = {}


def register(routine: Internal) -> None:
    """Teach numba to type and compile a call to this routine."""
    from numba.core.typing.templates import AbstractTemplate, infer_global
    from numba.extending import lower_builtin

    def resolve(_: Internal, args: Internal, keywords: Internal) -> Internal:
        if keywords:
            return None
        found = _compiled(routine, args).signature
        # A record's field is laid out as any array is, but numba will not cast it to one.
        kept = (a if isinstance(a, types.NestedArray) else b for a, b in zip(args, found.args))
        return found.return_type(*kept)

    template = type("Template", (AbstractTemplate,), {"key": routine, "generic": resolve})
    infer_global(routine, types.Function(template))
    lower_builtin(routine, types.VarArg(types.Any))(functools.partial(_emit_call, routine))


def _plain(given: Internal) -> Internal:
    """An argument's type, without the details that would each cost a compilation."""
    if isinstance(given, types.BaseAnonymousTuple):
        return types.Tuple([_plain(part) for part in given])
    if isinstance(given, types.NestedArray):  # a record's field
        return types.Array(given.dtype, given.ndim, "C")
    return types.unliteral(given)


def _compiled(routine: Internal, args: Sequence[Internal]) -> Internal:
    widened = not routine.inline  # one signature serves integers of every width
    plain = tuple(
        types.int64 if widened and isinstance(given, types.Integer) else _plain(given)
        for given in args
    )
    routine.dispatcher.compile(plain)
    return routine.dispatcher.overloads[plain]


def _emit_call(
    routine: Internal, context: Internal, builder: Internal, signature: Internal, args: Internal
) -> Internal:
    compiled = _compiled(routine, signature.args)
    about, convention = compiled.fndesc, context.call_conv
    if routine.inline:
        context.add_linking_libs([compiled.library])
        function = context.declare_function(builder.module, about)
    else:
        symbol = link((routine.__module__, routine.__name__, compiled.signature.args))
        function_type = convention.get_function_type(about.restype, about.argtypes)
        function = cgutils.get_or_insert_function(builder.module, function_type, symbol)
    return _call(context, builder, function, compiled.signature, args)


def emit_call_at(
    context: Internal, builder: Internal, signature: Internal, args: Internal
) -> Internal:
    """Call the routine at an address, with a value and the address of a record."""
    called = types.int64(signature.args[1], types.voidptr)
    function_type = context.call_conv.get_function_type(called.return_type, called.args)
    function = builder.inttoptr(args[0], function_type.as_pointer())
    record = builder.inttoptr(args[2], context.get_value_type(types.voidptr))
    return _call(context, builder, function, called, (args[1], record))


def _call(
    context: Internal, builder: Internal, function: Internal, signature: Internal, args: Internal
) -> Internal:
    convention = context.call_conv
    status, result = convention.call_function(
        builder, function, signature.return_type, signature.args, args
    )
    with cgutils.if_unlikely(builder, status.is_error):
        convention.return_status_propagate(builder, status)
    return result


def link(wanted: Link) -> str:
    """Compile or load a routine, and return a symbol for it that is the same in every process."""
    module, name, args = wanted
    symbol = f"{module}.{name}.{hashlib.sha256(repr(args).encode()).hexdigest()[:16]}"
    if symbol not in _LINKS:
        compiled = _compiled(getattr(importlib.import_module(module), name), args)
        binding.add_symbol(symbol, _address(compiled))
        _LINKS[symbol] = wanted
    return symbol


def _address(compiled: Internal) -> int:
    return compiled.library.get_pointer_to_function(compiled.fndesc.llvm_func_name)


def address_of(routine: Internal, *args: object) -> int:
    """Where the routine's code for such arguments is. All its callers must pass the same types."""
    if routine not in _ADDRESSES:
        compiled = _compiled(routine, [numba.typeof(arg) for arg in args])
        if types.unliteral(compiled.signature.return_type) != types.int64:
            raise TypeError(f"{routine.__name__} must return a whole number")
        _ADDRESSES[routine] = _address(compiled)
    return _ADDRESSES[routine]


def links_of(compiled: Internal) -> list[Link]:
    """The routines that must be linked before this one's cached code can be loaded."""
    if not _LINKS:
        return []
    functions = compiled.library._final_module.functions
    return [_LINKS[function.name] for function in functions if function.name in _LINKS]


def bound(routine: Internal, *fixed: Internal) -> Callable[..., Internal]:
    """The routine with its first arguments given, for Python to call with no look-up by types.

    numba reads a record through its `data`, for which NumPy spells out the whole dtype: 50 µs a
    call for the table's. So that is fetched once.
    """
    views = [_fetched(one) for one in fixed]

    def call(*more: Internal) -> Internal:
        if routine not in _ENTRIES:
            signature = tuple(map(numba.typeof, (*fixed, *more)))
            _ENTRIES[routine] = routine.dispatcher.compile(signature)
        return _ENTRIES[routine](*views, *more)

    return call


def _fetched(value: object) -> object:
    if isinstance(value, tuple):
        return tuple(map(_fetched, value))
    return SimpleNamespace(data=value.data) if isinstance(value, np.void) else value
