"""Prints the errors and the speed of the arithmetic library.

Usage: python bench/arithmetic.py [accuracy] [cpu] [gpu]
"""

import subprocess
import sys

from harness import BUILD, has_gpu, print_row

WIDTHS = (24, 12, 12, 12, 12)


def lines_of(name: str, *arguments: str) -> list[list[str]]:
    """The words that a program of bench/arithmetic/ prints. It is built if the build folder is at hand."""
    if (BUILD / "CMakeCache.txt").exists():
        subprocess.run(["cmake", "--build", BUILD, "--target", name], check=True, stdout=subprocess.DEVNULL)
    output = subprocess.check_output([BUILD / "bench/arithmetic" / name, *arguments], text=True)
    return [line.split() for line in output.splitlines()]


def ratio(numerator: str, denominator: str) -> str:
    return f"{float(numerator) / float(denominator):.2f} x"


def accuracy() -> None:
    print_row(["largest error, ulp", "double", "float", "(a million arguments each)"], WIDTHS)
    for name, double, _, _, single, _, _ in lines_of("arithmetic_accuracy", "1000000"):
        print_row([name, double, single], WIDTHS)


def cpu() -> None:
    print_row(["CPU, one core", "plain, ns", "isobit", "over arrays"], WIDTHS)
    for name, plain, single, array in lines_of("arithmetic_cpu_speed"):
        print_row([name, plain, ratio(single, plain), ratio(array, plain)], WIDTHS)


def gpu() -> None:
    if not has_gpu():
        print("GPU: skipped")
        return
    card, *lines = lines_of("arithmetic_gpu_speed")
    print_row([" ".join(card), "array, ps", "isobit", "loop, ps", "isobit"], WIDTHS)
    for name, array, our_array, loop, our_loop in (line for line in lines if len(line) == 5):
        print_row([name, array, ratio(our_array, array), loop, ratio(our_loop, loop)], WIDTHS)
    print_row(["bandwidth", "CUB, GB/s", "exact sum", "exact dot"], WIDTHS)
    for name, cub, total, dot in (line for line in lines if len(line) == 4):
        print_row([name, cub, ratio(total, cub), ratio(dot, cub)], WIDTHS)


if __name__ == "__main__":
    for part in (accuracy, cpu, gpu):
        if part.__name__ in sys.argv[1:] or len(sys.argv) == 1:
            part()
