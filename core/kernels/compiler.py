"""How Python loops become machine code, and where that code is kept between starts."""

import hashlib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import platformdirs
from numba.core import cgutils
from numba.extending import intrinsic

from chalknet.core.fields import Floats

F = TypeVar("F", bound=Callable[..., Any])


def _cache_folder() -> str:
    """Named after all the kernels' source: numba alone would miss an edit to a callee in another file."""
    core = Path(__file__).parent.parent
    digest = hashlib.sha256(f"{core} {numba.config.BOUNDSCHECK}".encode())
    for source in sorted([*core.glob("kernels/*.py"), *core.glob("rules/*.py")]):
        digest.update(source.read_bytes())
    root = Path(numba.config.CACHE_DIR or platformdirs.user_cache_dir("chalknet"))
    return str(root / digest.hexdigest()[:16])


CACHE = _cache_folder()


def _compile(function: F, **options: object) -> F:
    # Full fastmath would delete the NaN checks. Kernels allocate nothing, so they need no reference counts.
    usual = {"nogil": True, "error_model": "numpy", "fastmath": {"contract"}, "_nrt": False}
    compiled = numba.njit(function, no_cfunc_wrapper=True, **(usual | options))
    # Left alone, numba compiles a function again for each constant that another kernel passes to it.
    template = compiled.get_call_template
    compiled.get_call_template = lambda args, named: template([*map(numba.types.unliteral, args)], named)
    theirs, numba.config.CACHE_DIR = numba.config.CACHE_DIR, CACHE
    with suppress(RuntimeError):  # With nowhere to write, compile at every start.
        compiled.enable_caching()
    numba.config.CACHE_DIR = theirs
    return cast(F, compiled)


def kernel(function: F) -> F:
    """Compile a function that Python or another kernel calls."""
    return _compile(function)


def inline(function: F) -> F:
    """Compile a function into the kernels that call it."""
    return _compile(function, forceinline=True, no_cpython_wrapper=True)


def reduction(function: F) -> F:
    """Like `inline`, for a sum whose terms may be added in any order."""
    return _compile(function, forceinline=True, no_cpython_wrapper=True, fastmath={"contract", "reassoc"})


def library_call(function: F) -> F:
    """Compile a call into numpy, which insists on reference counts."""
    return _compile(function, no_cpython_wrapper=True, _nrt=True)


def view(function: F) -> F:
    """Paste a function that returns part of an array into the kernels that call it."""
    return cast(F, numba.njit(function, inline="always"))


@intrinsic  # type: ignore[untyped-decorator]
def _reshape(typing: Any, array: Any, shape: Any) -> Any:
    """numba's own `reshape` calls into C, which costs more than a small layer's arithmetic."""

    def write(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        data = context.make_array(array)(context, builder, args[0]).data
        sizes = cgutils.unpack_tuple(builder, args[1])
        item = context.get_constant(numba.intp, 8)
        strides = [builder.mul(size, item) for size in sizes[1:]] + [item]
        result = context.make_array(signature.return_type)(context, builder)
        return context.populate_array(
            result, data=data, shape=sizes, strides=strides, itemsize=item, meminfo=None
        )._getvalue()

    return numba.types.Array(numba.float64, len(shape), "C")(
        array, numba.types.UniTuple(numba.intp, len(shape))
    ), write


@view
def matrix(numbers: Floats, start: int, rows: int, columns: int) -> Floats:
    """Part of a flat array as a matrix, at no cost."""
    numbers[start + rows * columns - 1]  # Compiles to nothing, unless bounds are being checked.
    return _reshape(numbers[start:], (rows, columns))  # type: ignore[no-any-return]


@view
def flat(table: Floats) -> Floats:
    """A matrix as one row, at no cost."""
    return _reshape(table, (table.size,))  # type: ignore[no-any-return]
