"""Writes the reactor benchmarks of the reference folder as case files."""

import json

NAMES = [
    "iaea_2d", "iaea_3d", "biblis_2d", "koeberg_2d", "lra_2d", "lra_3d", "twigl_2d", "lmw_3d", "dodds_rz",
    "vver440_2d", "iaea_hex_2d", "snr300_hex_2d", "snr300_xyz_3d", "cnrs_msr_2d",
]  # fmt: skip


def load(reference, name):
    return json.loads((reference / "reactor/benchmarks" / f"{name}.json").read_text())


def picture(plane):
    rows = (" ".join(str(material or ".") for material in row) for row in reversed(plane))
    return '"""\n' + "\n".join(rows) + '\n"""'


def geometry_lines(geometry):
    if geometry["type"] == "hexagonal":
        lines = ['kind = "hexagonal"', f"pitch = {geometry['pitch_cm']}"]
    elif geometry["type"] == "rz":
        lines = ['kind = "rz"', f"r = {geometry['x_cm']}", f"z = {geometry['y_cm']}"]
    else:
        axes = [axis for axis in "xyz" if f"{axis}_cm" in geometry]
        lines = [f'kind = "{"".join(axes)}"', *(f"{axis} = {geometry[f'{axis}_cm']}" for axis in axes)]
    lines += [
        f"buckling = {geometry.get('buckling_per_cm2', 0)}",
        f"layers = {json.dumps(geometry['stack'])}",
    ]
    lines += [
        "[geometry.maps]",
        *(f'"{name}" = {picture(plane)}' for name, plane in geometry["planes"].items()),
    ]
    return lines


def case_text(benchmark):
    lines = ['solver = "reactor"', "[geometry]", *geometry_lines(benchmark["geometry"]), "[boundary]"]
    for face, condition in benchmark["boundary"].items():
        key = face.replace("x_", "r_").replace("y_", "z_") if benchmark["geometry"]["type"] == "rz" else face
        lines.append(f"{key} = {json.dumps(condition).replace('_', '-')}")
    for number, material in benchmark["materials"].items():
        lines += [
            f"[material.{number}]",
            *(f"{key} = {json.dumps(value)}" for key, value in material.items()),
        ]
    kinetics = benchmark.get("kinetics", {})
    if "chi_delayed" in kinetics:
        lines += ["[kinetics]", f"beta = {kinetics['beta']}", f"chi_delayed = {kinetics['chi_delayed']}"]
    return "\n".join(lines) + "\n"


def mesh_setting(benchmark, row):
    """The setting that gives a row of computed.k_eff_by_mesh."""
    if "triangle_cuts" in row:
        return f"geometry.cuts={row['triangle_cuts']}"
    across = [row["mesh_cm"]] * (2 if "z_cm" in benchmark["geometry"] else 1)
    return f"geometry.mesh={[*across, row.get('mesh_z_cm', row['mesh_cm'])]}"
