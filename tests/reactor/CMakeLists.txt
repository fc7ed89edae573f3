isobit_tests(reactor isobit::reactor isobit_test_support)
