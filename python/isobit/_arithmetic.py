"""Elementary functions and sums whose bits are the same on every machine."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.lib.array_utils import normalize_axis_tuple
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._cases import is_masked

Reals = NDArray[np.floating[Any]]


def _as_reals(*arguments: ArrayLike) -> list[Reals]:
    """In float32 if NumPy would compute so, and otherwise in float64."""
    if any(is_masked(argument) for argument in arguments):
        raise TypeError("an array has masked values; fill or drop them first")
    given = [one if type(one) in (int, float) else np.asarray(one) for one in arguments]
    common = np.result_type(*given)
    if not np.can_cast(common, np.float64):
        raise TypeError(f"needs real numbers of 64 bits at most, not {common}")
    return [np.asarray(one, np.float32 if common == np.float32 else np.float64) for one in given]


def _apply(name: str, *arguments: ArrayLike) -> Reals:
    inputs = np.broadcast_arrays(*_as_reals(*arguments))
    result = np.empty(inputs[0].shape, inputs[0].dtype)
    getattr(_core, name)(result.reshape(-1), *(one.ravel() for one in inputs))
    return result[()]


def _unary(name: str) -> Callable[[ArrayLike], Reals]:
    def function(x: ArrayLike, /) -> Reals:
        return _apply(name, x)

    function.__name__ = function.__qualname__ = name
    function.__doc__ = f"{name} of each element, with the bits of isobit::{name} in C++ and CUDA."
    return function


exp, exp2, expm1 = map(_unary, ("exp", "exp2", "expm1"))
log, log2, log10, log1p = map(_unary, ("log", "log2", "log10", "log1p"))
sin, cos, tan, asin, acos, atan = map(_unary, ("sin", "cos", "tan", "asin", "acos", "atan"))
sinh, cosh, tanh, cbrt, erf = map(_unary, ("sinh", "cosh", "tanh", "cbrt", "erf"))


def pow(x: ArrayLike, y: ArrayLike, /) -> Reals:
    """x to the power y, broadcast as in NumPy."""
    return _apply("pow", x, y)


def hypot(x: ArrayLike, y: ArrayLike, /) -> Reals:
    """The length of (x, y), broadcast as in NumPy."""
    return _apply("hypot", x, y)


def atan2(y: ArrayLike, x: ArrayLike, /) -> Reals:
    """The angle of (x, y), broadcast as in NumPy."""
    return _apply("atan2", y, x)


def sum(values: ArrayLike, axis: int | tuple[int, ...] | None = None) -> Reals:
    """The exact sum, rounded once. It does not depend on the order of the terms."""
    (terms,) = _as_reals(values)
    if axis is None:
        terms, axis = terms.ravel("K"), 0
    axes = sorted(normalize_axis_tuple(axis, terms.ndim))
    if terms.flags.f_contiguous and not terms.flags.c_contiguous:
        return sum(terms.T, tuple(-1 - one for one in axes)).T
    # The summed axes are brought together, which copies nothing if they are neighbours already.
    first = axes[0] if axes else 0
    terms = np.moveaxis(terms, axes, range(first, first + len(axes)))
    before, summed, after = (
        terms.shape[:first],
        terms.shape[first : first + len(axes)],
        terms.shape[first + len(axes) :],
    )
    outer, length, inner = map(math.prod, (before, summed, after))
    totals = np.empty(before + after, terms.dtype)
    _core.sum_middle_axis(totals.reshape(outer, inner), terms.ravel().reshape(outer, length, inner))
    return totals[()]


def dot(x: ArrayLike, y: ArrayLike) -> Reals:
    """The exact sum of the products of two vectors, rounded once."""
    first, second = _as_reals(x, y)
    if first.ndim != 1 or first.shape != second.shape:
        raise ValueError(f"needs two vectors of one length, not the shapes {first.shape} and {second.shape}")
    total = np.empty((), first.dtype)
    _core.dot(total.reshape(1), first.ravel(), second.ravel())
    return total[()]
