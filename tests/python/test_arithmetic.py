import itertools
import math
from collections import Counter
from fractions import Fraction

import numpy as np
import pytest
import scipy.special

import isobit

NOISE = np.random.default_rng(5)
UNARY = "exp exp2 expm1 log log2 log10 log1p cbrt sin cos tan asin acos atan sinh cosh tanh erf".split()  # noqa: SIM905


@pytest.mark.parametrize("name", UNARY)
@pytest.mark.parametrize("kind", [np.float32, np.float64])
def test_functions_agree_with_numpys_whatever_the_layout(name, kind):
    x = NOISE.random((300, 301)).astype(kind)
    function = getattr(isobit, name)
    values = function(x)
    reference = (scipy.special.erf if name == "erf" else getattr(np, name))(x.astype(np.float64))
    np.testing.assert_array_max_ulp(values, reference.astype(kind), 4)
    assert values.dtype == kind
    np.testing.assert_array_equal(function(x.T[::2]), values.T[::2])
    assert function(x[3, 4]) == values[3, 4]


@pytest.mark.parametrize("name", ["pow", "hypot", "atan2"])
def test_two_arguments_are_broadcast(name):
    x, y = NOISE.random((7, 1)), np.arange(1, 6)
    np.testing.assert_array_max_ulp(getattr(isobit, name)(x, y), getattr(np, name)(x, y), 2)
    assert getattr(isobit, name)(x.astype(np.float32), 2.0).dtype == np.float32


def test_sums_are_exact_along_any_axes():
    terms = NOISE.normal(size=(3, 200, 170)) * 10.0 ** NOISE.integers(-20, 20, (3, 200, 170))
    assert isobit.sum(terms) == isobit.sum(terms.T) == math.fsum(terms.flat)
    np.testing.assert_array_equal(isobit.sum(terms, axis=1), np.apply_along_axis(math.fsum, 1, terms))
    assert isobit.sum(terms, axis=(-1, 1)).tolist() == [math.fsum(layer.flat) for layer in terms]
    assert (isobit.sum([]), isobit.sum([1e100, 1, -1e100]), isobit.sum(np.empty((2, 0)), 1).tolist()) == (
        0,
        1,
        [0, 0],
    )


def test_a_dot_product_is_rounded_once():
    x, y = NOISE.normal(size=(2, 500))
    assert isobit.dot(x, y) == float(sum(Fraction(a) * Fraction(b) for a, b in zip(x, y, strict=True)))
    with pytest.raises(ValueError, match="one length"):
        isobit.dot(x, y[1:])


@pytest.mark.parametrize(
    "values", [[1j], ["1"], np.ones(1, np.longdouble), np.ma.masked_equal([1.0, 2.0], 2)]
)
def test_what_would_lose_a_part_is_refused(values):
    with pytest.raises(TypeError):
        isobit.sum(values)


@pytest.mark.parametrize("dtype", ["f4", "f8"])
@pytest.mark.parametrize("shape", [(3, 5, 37), (2, 300, 3), (70_000, 1, 2), (0, 3, 2), (24, 25, 0)])
def test_sums_of_few_and_of_strided_terms_round_once(dtype, shape):
    random = np.random.default_rng(3)
    digits = np.finfo(dtype).nmant + 1
    # Few bits at these places make ties, which a second rounding would break the wrong way.
    places = random.choice([0, 0, 1, digits, digits + 1, 52, 2 * digits + 9], shape)
    terms = np.ldexp(random.integers(-2, 3, shape), -places).astype(dtype)
    for axis in [0, 1, 2, (0, 1), (0, 2), ()]:
        axes = np.atleast_1d(axis).astype(int)
        rows = np.moveaxis(terms, axes, range(3 - len(axes), 3))
        found = isobit.sum(terms, axis)
        assert found.shape == rows.shape[: 3 - len(axes)]
        np.testing.assert_array_equal(isobit.sum(np.asfortranarray(terms), axis), found)
        for index in itertools.islice(np.ndindex(found.shape), 150):
            exact = sum(
                Fraction(value) * count for value, count in Counter(rows[index].ravel().tolist()).items()
            )
            neighbours = np.nextafter(found[index], np.array([-9e9, 9e9], dtype))
            error = abs(Fraction(float(found[index])) - exact)
            nearest = min(abs(Fraction(float(other)) - exact) for other in neighbours)
            assert error < nearest or (error == nearest and found[index].view(f"i{terms.itemsize}") % 2 == 0)


def test_sums_of_few_terms_at_the_ends_of_the_range():
    largest = np.finfo("f8").max
    rows = [[largest, largest, -largest], [np.inf, 1, 1], [np.inf, -np.inf, 1], [5e-324] * 3, [-0.0] * 3]
    totals = isobit.sum(rows, axis=1)
    np.testing.assert_array_equal(totals, [largest, np.inf, np.nan, 1.5e-323, 0])
    assert not np.signbit(totals[-1])


@pytest.mark.parametrize("shape", [(100, 600), (300, 600), (300, 4)])
def test_a_column_that_two_doubles_cannot_hold_leaves_its_neighbours_exact(shape):
    terms = np.random.default_rng(5).normal(size=shape)
    terms[[7, 40, 99], 1] = 1e200, 1e100, -1e200
    terms[50, -1] = np.inf
    terms[:, 2] = 5e-324
    assert isobit.sum(terms, axis=0).tolist() == [math.fsum(column) for column in terms.T]


@pytest.mark.parametrize("shape", [(500, 3, 1), (21, 131, 3), (1, 248, 490), (2, 9001, 3), (1, 777, 30)])
def test_sums_are_exact_however_far_their_terms_are_spread(shape):
    random = np.random.default_rng(6)
    for spread in (0, 30, 36, 40, 44, 48, 52, 56, 110):
        terms = np.ldexp(random.uniform(1, 2, shape), -spread * random.integers(0, 2, shape))
        # All but the last bits cancel, so that the loss of any one would show.
        terms[:, -1] = -terms[:, :-1].sum(axis=1)
        np.testing.assert_array_equal(isobit.sum(terms, 1), np.apply_along_axis(math.fsum, 1, terms))
