isobit_module(surface isobit::solver)
# Static where there is an archive, so that the program needs one library less.
find_library(PUGIXML_LIBRARY NAMES libpugixml.a pugixml REQUIRED)
find_path(PUGIXML_INCLUDE_DIR pugixml.hpp REQUIRED)
target_include_directories(isobit_surface SYSTEM PRIVATE ${PUGIXML_INCLUDE_DIR})
target_link_libraries(isobit_surface PRIVATE ${PUGIXML_LIBRARY})
