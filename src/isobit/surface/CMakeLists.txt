isobit_module(surface isobit::solver)
