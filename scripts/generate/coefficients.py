"""Fits polynomials, and writes them and tables of constants as C++ for elementary.py."""

from collections.abc import Callable, Iterable

import mpmath as mp

mp.mp.prec = 300
Function = Callable[[mp.mpf], mp.mpf]
HALF = mp.mpf(1) / 2


def literal(value: mp.mpf) -> str:
    digits, exponent = float(value).hex().split("p")
    return f"{digits.rstrip('0').rstrip('.')}p{exponent}" if value else "0.0"


def multiple(value: mp.mpf, exponent: int) -> mp.mpf:
    """The nearest multiple of 2^exponent."""
    return mp.ldexp(mp.nint(mp.ldexp(value, -exponent)), exponent)


def split(value: mp.mpf) -> tuple[mp.mpf, mp.mpf]:
    return mp.mpf(float(value)), value - float(value)


def constants(**values: mp.mpf) -> str:
    return "\n".join(f"inline constexpr double {name} = {literal(v)};" for name, v in values.items())


def pair_constant(name: str, value: mp.mpf) -> str:
    return constants(**dict(zip((f"{name}Hi", f"{name}Lo"), split(value), strict=True)))


def lookup(name: str, comment: str, kind: str, entries: Iterable[str]) -> str:
    # A static local is the one kind of table that a header can give to both host and device.
    return (
        f"/// {comment}\nISOBIT_INLINE const {kind}* {name}() {{\n"
        f"alignas(128) static constexpr {kind} kTable[] = {{{', '.join(entries)}}};\nreturn kTable;\n}}"
    )


def pair_table(name: str, comment: str, pairs: Iterable[tuple[mp.mpf, mp.mpf]]) -> str:
    return lookup(name, comment, "Pair", (f"{{{literal(hi)}, {literal(lo)}}}" for hi, lo in pairs))


def fit(
    f: Function,
    weight: Function,
    interval: tuple[mp.mpf, mp.mpf],
    terms: int,
    unrounded: int = 0,
    short: int = 0,
) -> tuple[list[mp.mpf], int]:
    """Coefficients that make weight * (polynomial - f) small, and the bits of accuracy reached.

    Least squares at Chebyshev nodes comes close to the minimax polynomial. The coefficients are rounded one
    by one, and the others fitted again to make up for it. The first `unrounded` stay as they are. The last
    `short` get 21 bits, which fit inside a GPU's instruction.
    """
    low, high = interval
    count = 8 * terms
    nodes = [(low + high + (high - low) * mp.cospi((i + HALF) / count)) / 2 for i in range(count)]
    rest = mp.matrix([weight(x) * f(x) for x in nodes])
    found = [mp.mpf(0)] * terms
    order = [*reversed(range(terms - short, terms)), *range(terms - short)]
    for done, n in enumerate(order):
        matrix = mp.matrix([[weight(x) * x**power for power in order[done:]] for x in nodes])
        best = mp.lu_solve(matrix.T * matrix, matrix.T * rest)[0]
        with mp.workprec(21 if done < short else mp.mp.prec if n < unrounded else 53):
            found[n] = +best
        rest -= found[n] * matrix[:, 0]
    return found, int(-mp.log(mp.norm(rest, mp.inf), 2))


def evaluator(name: str, comment: str, coefficients: list[mp.mpf]) -> str:
    # Short coefficients stay in the instructions, but for the last: an instruction holds only one.
    with mp.workprec(21):
        stored = [c for c in coefficients[:-1] if +c != c] + coefficients[-1:]
    terms = (f"c[{stored.index(c)}]" if c in stored else literal(c) for c in coefficients)
    return (
        f"/// {comment}\nISOBIT_INLINE double {name}(double t) {{\n"
        f"ISOBIT_COEFFICIENTS kStored[] = {{{', '.join(map(literal, stored))}}};\n"
        f"const double* c = unfolded(kStored);\nreturn polynomial(t, {', '.join(terms)});\n}}"
    )


def polynomial(
    name: str, meaning: str, f: Function, weight: Function, interval: tuple[mp.mpf, mp.mpf], terms: int
) -> str:
    coefficients, bits = fit(f, weight, interval, terms)
    return evaluator(name, f"{meaning}; the function that it serves gets {bits} bits.", coefficients)


def single(value: mp.mpf) -> mp.mpf:
    with mp.workprec(24):
        return +value


def float_table(name: str, comment: str, pairs: Iterable[tuple[mp.mpf, mp.mpf]]) -> str:
    entries = (f"{{{literal(hi)}F, {literal(single(lo))}F}}" for hi, lo in pairs)
    return lookup(name, comment, "FloatPair", entries)


def split_float(value: mp.mpf) -> tuple[mp.mpf, mp.mpf]:
    return single(value), value - single(value)
