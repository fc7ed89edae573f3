isobit_module(surface isobit::solver isobit::flow)
target_link_libraries(isobit_surface PRIVATE isobit::pugixml)
