add_executable(reactor_sor_sweep sor_sweep.cpp)
target_link_libraries(reactor_sor_sweep PRIVATE isobit::reactor)
