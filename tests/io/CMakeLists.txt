isobit_tests(io isobit::io isobit_test_support)
