execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
  OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE)
find_package(nanobind CONFIG REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS core/*.cpp)
nanobind_add_module(_core NOMINSIZE NB_SUPPRESS_WARNINGS ${sources})
isobit_batch(_core)
target_link_libraries(_core PRIVATE isobit::run isobit::diagnose isobit::examples)

# What the package needs to say why _core cannot be loaded.
add_library(processor MODULE ${PROJECT_SOURCE_DIR}/src/isobit/processor/check.cpp)
target_include_directories(processor PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_compile_definitions(processor PRIVATE $<TARGET_PROPERTY:isobit_processor,COMPILE_DEFINITIONS>)
set_target_properties(processor PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
add_dependencies(_core processor)
set(packages ${PROJECT_SOURCE_DIR}/cmake/packages.txt)

install(TARGETS _core processor DESTINATION isobit COMPONENT python EXCLUDE_FROM_ALL)
install(FILES ${packages} DESTINATION isobit COMPONENT python EXCLUDE_FROM_ALL)

# With links to its sources, the package can be imported from the build folder.
set(package ${PROJECT_BINARY_DIR}/python/isobit)
set_target_properties(_core processor PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${package})
file(MAKE_DIRECTORY ${package})
file(CREATE_LINK ${packages} ${package}/packages.txt SYMBOLIC)
file(GLOB entries CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/isobit isobit/*)
foreach(entry ${entries})
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/isobit/${entry} ${package}/${entry} SYMBOLIC)
endforeach()
