isobit_module(formula isobit::compute)
target_link_libraries(isobit_formula PRIVATE isobit::muparser fmt::fmt)
