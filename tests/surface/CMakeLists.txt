isobit_tests(surface isobit::surface isobit_test_support)
