"""A result folder's XDMF files put each value at its true place, as read by hand and by VTK."""

from xml.etree import ElementTree

import h5py
import numpy as np
import pytest
from harness import EXAMPLES

import isobit

NAME = 'a<&"$é'
BOX = {
    "solver": "advection",
    "grid": {"x": [0, 3], "y": [-1, 1], "z": [2, 3], "size": [12, 10, 8]},
    "boundary": {"default": "periodic"},
    "velocity": {"u": 1, "v": 0.5, "w": 0},
    "tracer": {"first": {"initial": 1}, NAME: {"initial": "x + 10*y + 100*z"}},
    "run": {"time": 1},
    "output": {"times": [0, 0.25, 1]},
}
PRISMS = {"geometry.kind": "hexagonal-z", "geometry.z": [30, 100], "geometry.mesh": [12, 40]}
LANGMUIR = EXAMPLES / "surface/langmuir.toml"


def by_hand(path, step):
    """The times, the middle of each cell, and the fields."""

    def read(item):
        file, _, name = item.text.partition(":")
        with h5py.File(path.parent / file) as views:
            assert views[name].shape == tuple(map(int, item.get("Dimensions").split()))
            assert views[name].dtype.itemsize == int(item.get("Precision"))
            return views[name][()]

    root = ElementTree.parse(path)
    grid = root.findall(".//Grid[Topology]")[step]
    places = [read(item) for item in grid.find("Geometry")]
    if len(places) == 3:
        z, y, x = np.meshgrid(*((edges[1:] + edges[:-1]) / 2 for edges in places[::-1]), indexing="ij")
        middles = np.column_stack([x.ravel(), y.ravel(), z.ravel()])
    else:
        middles = np.array(
            [places[0][np.unique(cell)].mean(axis=0) for cell in read(grid.find("Topology")[0])]
        )
    fields = {field.get("Name"): read(field[0]).ravel() for field in grid.findall("Attribute")}
    return [float(time.get("Value")) for time in root.iter("Time")], middles, fields


def by_vtk(path, step):
    reader = pytest.importorskip("vtkmodules.vtkIOXdmf2").vtkXdmfReader()
    from vtkmodules.util.numpy_support import vtk_to_numpy
    from vtkmodules.vtkCommonExecutionModel import vtkStreamingDemandDrivenPipeline

    reader.SetFileName(str(path))
    reader.UpdateInformation()
    times = list(reader.GetOutputInformation(0).Get(vtkStreamingDemandDrivenPipeline.TIME_STEPS()) or [])
    reader.UpdateTimeStep(times[step] if times else 0)
    mesh = reader.GetOutputDataObject(0)
    corners = (
        vtk_to_numpy(mesh.GetCell(cell).GetPoints().GetData()) for cell in range(mesh.GetNumberOfCells())
    )
    middles = np.array([np.unique(points, axis=0).mean(axis=0) for points in corners])
    fields = {
        data.GetArrayName(index): vtk_to_numpy(data.GetArray(index)).copy()
        for data in (mesh.GetCellData(), mesh.GetPointData())
        for index in range(data.GetNumberOfArrays())
    }
    return times, middles, fields


@pytest.fixture(params=[by_hand, by_vtk])
def read(request):
    return request.param


def test_snapshots_are_time_steps_wherever_the_folder_is_moved(read, tmp_path):
    result = isobit.run(BOX, output=tmp_path / "first")
    folder = (tmp_path / "first").rename(tmp_path / "moved: é")
    times, middles, fields = read(folder / "snapshots.xdmf", 0)
    assert times == [0, 0.25, 1]
    assert fields[f"mixing_ratio_{NAME}"] == pytest.approx(middles @ (1, 10, 100))
    later = read(folder / "snapshots.xdmf", 1)[2]
    assert np.array_equal(later[f"mixing_ratio_{NAME}"], result["mixing_ratio_snapshots"][1, 1].ravel())
    assert set(read(folder / "result.xdmf", 0)[2]) == {
        "density",
        "mixing_ratio_first",
        f"mixing_ratio_{NAME}",
    }


def test_uneven_meshes_keep_their_widths_and_groups_come_apart(read, tmp_path):
    result = isobit.run(EXAMPLES / "reactor/iaea_3d.toml", {"geometry.mesh": 40}, output=tmp_path)
    _, middles, fields = read(tmp_path / "result.xdmf", 0)
    assert len(set(np.diff(result["x_edge"]))) > 1
    assert middles[:, ::-1].T.reshape(3, *result["power_density"].shape) == pytest.approx(
        np.array(np.meshgrid(result["z"], result["y"], result["x"], indexing="ij"))
    )
    assert np.array_equal(fields["flux_group_2"], result["flux"][..., 1].ravel())


@pytest.mark.parametrize("settings", [{"geometry.cuts": 2}, PRISMS], ids=["triangles", "prisms"])
def test_hexagonal_cores(read, settings, tmp_path):
    result = isobit.run(EXAMPLES / "reactor/hexagonal.toml", settings, output=tmp_path)
    _, middles, fields = read(tmp_path / "result.xdmf", 0)
    heights = result["z"] if settings is PRISMS else [0]
    expected = [(x, y, z) for z in heights for x, y in zip(result["x"], result["y"], strict=True)]
    assert middles == pytest.approx(np.array(expected), abs=1e-4)
    assert np.array_equal(fields["power_density"], result["power_density"].ravel())


@pytest.mark.parametrize(
    ("kind", "size"),
    [("chain", [9]), ("square", [5, 4]), ("cubic", [5, 4, 3]), ("triangular", [5, 4]), ("honeycomb", [5, 4])],
)
def test_lattices(read, kind, size, tmp_path):
    result = isobit.run(LANGMUIR, {"lattice": {"kind": kind, "size": size}}, output=tmp_path)
    _, middles, fields = read(tmp_path / "result.xdmf", 0)
    cells = [cell[::-1] @ result["cell_vectors"] for cell in np.ndindex(*size[::-1])]
    expected = [cell + site for cell in cells for site in result["site_position"]]
    assert middles == pytest.approx(np.array(expected), abs=1e-5)
    assert np.array_equal(fields["lattice"], result["lattice"].ravel())


def test_very_many_snapshots_are_thinned_up_to_the_last(tmp_path):
    tracers = {f"t{number}": {"initial": number} for number in range(49)}
    line = {"grid": {"x": [0, 1], "size": [8]}, "velocity": {"u": 1}, "tracer": tracers}
    result = isobit.run(BOX | line | {"output": {"every": 1 / 201}}, output=tmp_path)
    assert by_hand(tmp_path / "snapshots.xdmf", 0)[0] == result["time"][::-2][::-1].tolist()


def test_files_of_an_earlier_result_go_with_it(tmp_path):
    isobit.run(BOX, output=tmp_path)
    isobit.run(LANGMUIR, {"lattice.size": [4, 4], "scan.replicas": 2}, output=tmp_path, overwrite=True)
    assert not [*tmp_path.glob("*.xdmf"), *tmp_path.glob("paraview.h5")]
