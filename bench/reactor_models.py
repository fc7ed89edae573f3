"""Cores that are hard to iterate on, as the text of case files. Their constants are made up."""

import math
import random

TWO_GROUPS = """
[material.F]
diffusion = [1.5, 0.4]
absorption = [0.01, 0.085]
nu_fission = [0, 0.135]
chi = [1, 0]
scatter = [[0, 0.02], [0, 0]]
[material.G]
like = "F"
absorption = [0.01, 0.08501]
[material.W]
diffusion = [2.0, 0.3]
absorption = [0, 0.01]
scatter = [[0, 0.04], [0, 0]]
[material.V]
diffusion = [1e4, 1e4]
absorption = [1e-8, 1e-8]
scatter = [[0, 1e-8], [0, 0]]
"""


def core(geometry: str, rows: list[str], materials: str = TWO_GROUPS, boundary: str = "") -> str:
    picture = "\n".join(rows)
    head = f'solver = "reactor"\n[geometry]\n{geometry}\nmap = """\n{picture}\n"""'
    return f"{head}\n[boundary]\n{boundary}\n{materials}"


def reflected() -> str:
    """A block of fuel in water, for meshes with stretched cells."""
    return core('kind = "xy"\nx = [20, 120, 20]\ny = [20, 120, 20]', ["W W W", "W F W", "W W W"])


def with_voids() -> str:
    """A cavity within the fuel, and a duct that leads out through the reflector."""
    rows = ["W W W W W W W", "W F F F F F W", "W F V F V V V", "W F F F F F W", "W W W W W W W"]
    return core('kind = "xy"\nx = [20, 45, 25, 35, 5, 30, 20]\ny = [20, 65, 15, 60, 20]', rows)


def wide() -> str:
    """A core 16 m across, whose dominance ratio is above 0.999."""
    return core('kind = "xy"\nx = [20, 1600, 20]\ny = [20, 1600, 20]', ["W W W", "W F W", "W W W"])


def twins() -> str:
    """Two cores that differ by 12 pcm with 70 cm of water between them; the dominance ratio is 0.9999."""
    return core('kind = "xy"\nx = [20, 100, 70, 100, 20]\ny = [100, 20]', ["W W W W W", "W F W G W"])


def many_group_material(name: str, groups: int, fuel: bool) -> str:
    """A graphite-like medium. The slower half of the groups scatter both ways, and hardly absorb."""
    thermal = groups // 2
    scatter = [[0.0] * groups for _ in range(groups)]
    for source in range(groups):
        for target in range(groups):
            step = target - source
            if source >= thermal and target >= thermal:
                peak = math.exp(-(((target - 0.8 * groups) / (0.12 * groups)) ** 2) / 2)
                scatter[source][target] = 4 / groups * peak * math.exp(-abs(step) / (0.07 * groups))
            if source < 0.7 * groups and step > 0:
                scatter[source][target] += 0.02 * math.exp(-step / (0.03 * groups))
    share = [group / (groups - 1) for group in range(groups)]
    chi = [math.exp(-(((value - 0.06) / 0.05) ** 2)) for value in share]
    absorption = [(0.004 if fuel else 0.0004) * (0.05 + value**3) for value in share]
    lines = [
        f"[material.{name}]",
        f"diffusion = {[2.2 - 1.4 * math.sqrt(value) for value in share]}",
        f"absorption = {absorption}",
        f"scatter = {scatter}",
    ]
    if fuel:
        lines += [
            f"nu_fission = {[0.007 * value**3 for value in share]}",
            f"chi = {[value / sum(chi) for value in chi]}",
        ]
    return "\n".join(lines) + "\n"


def many_groups(groups: int = 70) -> str:
    materials = many_group_material("F", groups, True) + many_group_material("W", groups, False)
    mirrors = 'x_min = "reflective"\ny_min = "reflective"'
    return core('kind = "xy"\nx = [120, 60]\ny = [120, 60]', ["W W", "F W"], materials, mirrors)


def burnt(across: int = 17, layers: int = 24) -> str:
    """A core in which each node has a material of its own, as after depletion."""
    draw = random.Random(1).random
    lines = [
        'solver = "reactor"',
        "[geometry]",
        'kind = "xyz"',
        f"x = {[21.5] * across}",
        f"y = {[21.5] * across}",
    ]
    lines += [f"z = {[15] * layers}", f"layers = {[str(layer) for layer in range(layers)]}"]
    materials = [TWO_GROUPS]
    for layer in range(layers):
        names = [[f"F{layer}_{j}_{i}" for i in range(across)] for j in range(across)]
        lines += [f'maps.{layer} = """', *map(" ".join, names), '"""']
        materials += [
            f'[material.{name}]\nlike = "F"\nabsorption = [0.01, {0.08 + 0.01 * draw():.6f}]'
            for row in names
            for name in row
        ]
    return "\n".join(lines + materials) + "\n"
