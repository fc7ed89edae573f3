isobit_module(advection isobit::solver)
