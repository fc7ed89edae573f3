isobit_module(surface isobit::solver)
target_link_libraries(isobit_surface PRIVATE isobit::pugixml)
