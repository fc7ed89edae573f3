isobit_tests(run isobit::run isobit_test_support)
