isobit_sources(sources ${CMAKE_CURRENT_SOURCE_DIR})
add_executable(isobit ${sources})
isobit_batch(isobit)
target_link_libraries(isobit PRIVATE isobit::run isobit::diagnose isobit::examples CLI11::CLI11)
set_target_properties(isobit PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
# For `isobit explain`, wherever the build folder is.
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/src ${PROJECT_BINARY_DIR}/include SYMBOLIC)
# CLI11 takes long to optimise, and nothing here is hot.
target_compile_options(isobit PRIVATE -O1)
