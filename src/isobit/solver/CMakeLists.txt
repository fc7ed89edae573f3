add_library(isobit_solver INTERFACE)
add_library(isobit::solver ALIAS isobit_solver)
target_link_libraries(isobit_solver INTERFACE isobit::io)
