pkg_check_modules(mpfr REQUIRED IMPORTED_TARGET GLOBAL mpfr)
isobit_tests(arithmetic isobit::compute PkgConfig::mpfr)
