isobit_tests(formula isobit::formula isobit_test_support)
