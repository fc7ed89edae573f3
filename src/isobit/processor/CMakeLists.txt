# This code must run on any processor, so it gets none of the project's flags.
add_library(isobit_processor STATIC check.cpp guard.cpp)
add_library(isobit::processor ALIAS isobit_processor)
target_include_directories(isobit_processor PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_compile_definitions(isobit_processor PRIVATE ISOBIT_NEEDS_AVX2=$<BOOL:${ISOBIT_NEEDS_AVX2}>)
# Nothing calls the guard, so a program has to ask the linker for it.
target_link_options(isobit_processor INTERFACE
  "$<$<STREQUAL:$<TARGET_PROPERTY:TYPE>,EXECUTABLE>:LINKER:-u,isobit_guard_processor>")
