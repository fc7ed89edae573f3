isobit_module(reactor isobit::solver)
