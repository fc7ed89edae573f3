isobit_tests(compute isobit::compute isobit_test_support)
