"""Loads the compiled module, or says what this machine lacks for it."""

import ctypes
import importlib
import importlib.util
import re
from pathlib import Path


def _missing_libraries(module: Path, error: ImportError) -> list[str]:
    import subprocess

    # The loader names only the first.
    names = re.findall(r"(\S+): cannot open shared object file", str(error))
    try:
        listing = subprocess.run(["ldd", module], capture_output=True, text=True, check=False).stdout
    except OSError:
        return names
    return sorted({*names, *re.findall(r"(\S+) => not found", listing)})


def _advice(libraries: list[str], table: Path) -> str:
    rows = [line.split() for line in table.read_text().splitlines() if not line.startswith("#")]
    packages = [row[1] for row in rows if any(name.startswith(f"lib{row[0]}") for name in libraries)]
    lines = [f"isobit cannot load these system libraries: {', '.join(libraries)}."]
    if packages:
        lines += ["On Debian or Ubuntu:", f"  sudo apt install {' '.join(packages)}"]
    lines += ["If this system has other versions of them, install isobit from source here."]
    return "\n".join(lines)


def _load_core() -> None:
    spec = importlib.util.find_spec("isobit._core")
    if spec is None or spec.origin is None:
        raise ImportError(
            f"{Path(__file__).parent} has no compiled module for this Python; install isobit with pip"
        )
    module = Path(spec.origin)
    # Merely loading the module may run instructions that the processor lacks.
    check = ctypes.CDLL(str(module.with_name("libprocessor.so"))).isobit_processor_problem
    check.restype = ctypes.c_char_p
    if problem := check():
        raise ImportError(f"isobit: {problem.decode()}")
    try:
        importlib.import_module(spec.name)
    except ImportError as error:
        if libraries := _missing_libraries(module, error):
            raise ImportError(_advice(libraries, module.with_name("packages.txt"))) from None
        raise


_load_core()
