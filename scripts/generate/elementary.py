#!/usr/bin/env python3
"""Derive the constants, polynomials and tables of the elementary functions.

Writes src/isobit/arithmetic/generated/. Needs mpmath and clang-format-22.
Any change to the output changes results, and so belongs in the changelog.
"""

import struct
import subprocess
from pathlib import Path

import mpmath as mp
from coefficients import (
    HALF,
    Function,
    constants,
    evaluator,
    fit,
    float_table,
    literal,
    lookup,
    multiple,
    pair_constant,
    pair_table,
    polynomial,
    split,
    split_float,
)

OUTPUT = Path(__file__).resolve().parents[2] / "src/isobit/arithmetic/generated"
LN2 = mp.log(2)
ATAN_GRID = [0] + [mp.ldexp(16 + j % 16, j // 16 - 11) for j in range(14 * 16 + 1)]


def odd_rest(f: Function) -> Function:
    """g such that f(r) = r + r^3 g(r^2)."""
    return lambda t: (f(mp.sqrt(t)) / mp.sqrt(t) - 1) / t


def cos_rest(t: mp.mpf) -> mp.mpf:
    return (mp.cos(mp.sqrt(t)) - 1) / t


def exponential() -> list[str]:
    def rest(t: mp.mpf) -> mp.mpf:
        return (mp.expm1(t) - t) / t**2

    reach = (-LN2 / 255, LN2 / 255)
    step = multiple(LN2 / 128, -60)
    powers = [split(mp.mpf(2) ** (mp.mpf(j) / 128)) for j in range(128)]
    meaning = "(exp(t) - 1 - t) / t^2"
    return [
        pair_constant("kLn2", LN2),
        constants(kExpStepsPerUnit=128 / LN2, kExpStepHi=step, kExpStepLo=LN2 / 128 - step),
        polynomial("exp_rest", meaning, rest, lambda t: t**2, reach, 4),
        polynomial("expm1_rest", meaning, rest, abs, reach, 5),
        pair_table("exp_table", "2^(j/128) = hi (1 + lo)", ((hi, lo / hi) for hi, lo in powers)),
    ]


def log_inverse(j: int) -> tuple[mp.mpf, mp.mpf]:
    """A short number near 1/z on interval j for which z * it - 1 is exact, and that value's reach."""
    start = 0x3FE6B00000000000 + (j << 45)
    low, high = (mp.mpf(struct.unpack("d", struct.pack("Q", b))[0]) for b in (start, start + (1 << 45) - 1))
    if low < 1 < high:
        return mp.mpf(1), high - 1
    for exponent in range(-12, -6):
        inverse = multiple(2 / (low + high), exponent)
        reach = max(abs(z * inverse - 1) for z in (low, high))
        if reach <= mp.ldexp(1, exponent + (0 if high < 1 else 1)):
            return inverse, reach
    raise ArithmeticError(f"no exact reduction on interval {j}")


def logarithm() -> list[str]:
    inverses, reaches = zip(*map(log_inverse, range(128)), strict=True)
    reach = (-max(reaches), max(reaches))
    logs = [-mp.log(inverse) for inverse in inverses]
    return [
        constants(kLn2Short=multiple(LN2, -42), kLn2Rest=LN2 - multiple(LN2, -42)),
        pair_constant("kLog2E", 1 / LN2),
        pair_constant("kLog10E", 1 / mp.log(10)),
        polynomial("log_rest", "(log(1 + t) - t) / t^2", lambda t: (mp.log1p(t) - t) / t**2, abs, reach, 7),
        polynomial(
            "log_cubic_rest",
            "(log(1 + t) - t + t^2/2) / t^3",
            lambda t: (mp.log1p(t) - t + t**2 / 2) / t**3,
            lambda t: t**2,
            reach,
            7,
        ),
        lookup(
            "log_inverses",
            "Near 1/z, and so short that z * it - 1 is exact",
            "double",
            map(literal, inverses),
        ),
        pair_table(
            "log_table",
            "-log(log_inverses()[j]); like kLn2Short, hi is a multiple of 2^-42",
            ((multiple(v, -42), v - multiple(v, -42)) for v in logs),
        ),
    ]


def trigonometric() -> list[str]:
    first, rest = split(mp.pi / 64)
    second = multiple(rest, -86)
    reach = (mp.mpf(0), (mp.pi / 127) ** 2)
    with mp.workprec(1400):
        turn = int(mp.ldexp(1 / (2 * mp.pi), 64 * 19))
    words = (f"0x{(turn >> 64 * i) % 2**64:016X}" for i in reversed(range(20)))
    return [
        constants(
            kTrigStepsPerUnit=64 / mp.pi, kTrigStep1=first, kTrigStep2=second, kTrigStep3=rest - second
        ),
        polynomial("sin_rest", "(sin(r) - r) / r^3 at t = r^2", odd_rest(mp.sin), abs, reach, 3),
        polynomial("cos_rest", "(cos(r) - 1) / r^2 at t = r^2", cos_rest, abs, reach, 3),
        pair_table("sin_table", "sin(j pi/64)", (split(mp.sinpi(mp.mpf(j) / 64)) for j in range(128))),
        lookup("turns_per_radian", "The bits of 1 / (2 pi), after a word of zeros", "std::uint64_t", words),
    ]


def inverse_trigonometric() -> list[str]:
    (first, second, *others), bits = fit(
        odd_rest(mp.asin), abs, (mp.mpf(0), HALF**2), 15, unrounded=2, short=3
    )
    return [
        pair_constant("kHalfPi", mp.pi / 2),
        pair_constant("kAsinFirst", first),
        pair_constant("kAsinSecond", second),
        evaluator(
            "asin_rest",
            f"asin(r)/r = 1 + first t + second t^2 + this t^3 at t = r^2, to {bits} bits.",
            others,
        ),
        polynomial(
            "atan_rest", "(atan(r) - r) / r^3 at t = r^2", odd_rest(mp.atan), abs, (mp.mpf(0), HALF**12), 4
        ),
        pair_table(
            "atan_table",
            "atan of 0, then of each number from 2^-7 to 2^7 that has five significant bits",
            (split(mp.atan(c)) for c in ATAN_GRID),
        ),
    ]


def error_function() -> list[str]:
    grid = [mp.mpf(j) / 32 for j in range(193)]
    slopes = (2 / mp.sqrt(mp.pi) * mp.exp(-c * c) for c in grid)
    return [
        pair_table("erf_table", "erf(j/32)", (split(mp.erf(c)) for c in grid)),
        pair_table("erf_slopes", "The derivative of erf at j/32", map(split, slopes)),
    ]


def single_precision() -> list[str]:
    def relative(
        name: str, meaning: str, f: Function, low: mp.mpf, high: mp.mpf, terms: int, enough: int = 32
    ) -> str:
        """With as many short coefficients as leave it enough bits, or all that it could have."""

        def attempt(short: int) -> tuple[list[mp.mpf], int]:
            return fit(f, lambda t: 1 / f(t), (mp.mpf(low), mp.mpf(high)), terms, short=short)

        wanted = min(attempt(0)[1], enough)
        coefficients, bits = next(found for found in map(attempt, range(terms, -1, -1)) if found[1] >= wanted)
        return evaluator(name, f"{meaning}, to {bits} bits.", coefficients)

    def over_root(f: Function) -> Function:
        return lambda t: f(mp.sqrt(t)) / mp.sqrt(t)

    def log2_ratio(t: mp.mpf) -> mp.mpf:
        return mp.log1p(t) / LN2 / t

    half = HALF + HALF**10
    log_reach = (mp.mpf(363) / 512 - 1, mp.mpf(363) / 256 - 1)
    odd = "(r) / r at t = r^2"
    return [
        relative("exp2m1_ratio", "(2^t - 1) / t", lambda t: mp.expm1(t * LN2) / t, -half, half, 7),
        relative("cosh2_even", "cosh(r ln 2) at t = r^2", lambda t: mp.cosh(mp.sqrt(t) * LN2), 0, half**2, 4),
        relative(
            "sinh2_ratio", "sinh(r ln 2) / r at t = r^2", over_root(lambda r: mp.sinh(r * LN2)), 0, half**2, 4
        ),
        relative("log2p1_ratio", "log2(1 + t) / t", log2_ratio, *log_reach, 12),
        relative(
            "log1p_ratio",
            "log(1 + t) / t after reduce_log",
            lambda t: mp.log1p(t) / t,
            -0.006,
            0.006,
            5,
            enough=40,
        ),
        relative("sin_ratio", f"sin{odd}, r <= pi/2", over_root(mp.sin), 0, (half * mp.pi) ** 2, 6),
        relative(
            "octant_cos",
            "cos(r) at t = r^2, r <= pi/4",
            lambda t: mp.cos(mp.sqrt(t)),
            0,
            (half * mp.pi / 2) ** 2,
            5,
        ),
        relative("asin_ratio", f"asin{odd}, r <= 1/2", over_root(mp.asin), 0, HALF**2, 8),
        relative("atan_ratio", f"atan{odd}, r <= 1", over_root(mp.atan), 0, 1, 12),
        relative("erf_ratio", "erf(r) / r at t = r^2 - 8", lambda t: over_root(mp.erf)(t + 8), -8, 8, 19),
    ]


def float_exponential() -> list[str]:
    def lowered_power(j: int) -> tuple[mp.mpf, mp.mpf]:
        hi, lo = split_float(mp.mpf(2) ** (mp.mpf(j) / 64))
        (bits,) = struct.unpack("I", struct.pack("f", hi))
        return struct.unpack("f", struct.pack("I", bits - (j << 17)))[0], lo / hi

    return [
        float_table(
            "float_exp_table",
            "2^(j/64) = hi (1 + lo), with j << 17 taken from the bits of hi",
            map(lowered_power, range(64)),
        ),
        float_table(
            "float_tanh_table", "tanh(j/16)", (split_float(mp.tanh(mp.mpf(j) / 16)) for j in range(147))
        ),
    ]


def float_arctangent() -> list[str]:
    return [float_table("float_atan_table", "As atan_table", (split_float(mp.atan(c)) for c in ATAN_GRID))]


def write(name: str, parts: list[str]) -> None:
    path = OUTPUT / f"{name}.hpp"
    head = "// Written by scripts/generate/elementary.py.\n#pragma once"
    include = '#include "isobit/arithmetic/detail/pair.hpp"'
    path.write_text("\n\n".join([head, include, "namespace isobit::detail {", *parts, "}\n"]))
    subprocess.run(["clang-format-22", "-i", path], check=True)


if __name__ == "__main__":
    for family in (
        exponential,
        logarithm,
        trigonometric,
        inverse_trigonometric,
        error_function,
        single_precision,
        float_exponential,
        float_arctangent,
    ):
        write(family.__name__, family())
