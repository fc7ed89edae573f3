isobit_tests(advection isobit::advection isobit_test_support)
