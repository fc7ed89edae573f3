isobit_tests(flow isobit::flow isobit_test_support)
