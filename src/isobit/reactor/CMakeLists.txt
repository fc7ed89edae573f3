isobit_module(reactor isobit::solver isobit::flow)
