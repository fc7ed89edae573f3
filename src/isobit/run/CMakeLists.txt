isobit_module(run isobit::surface isobit::reactor isobit::advection)
