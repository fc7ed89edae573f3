isobit_tests(compute isobit::compute)
