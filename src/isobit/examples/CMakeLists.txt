isobit_module(examples isobit::io)

set(folder ${PROJECT_SOURCE_DIR}/examples)
file(GLOB_RECURSE names CONFIGURE_DEPENDS RELATIVE ${folder} ${folder}/*)
# Only text, and not the results or wind files that running an example leaves beside it.
list(FILTER names INCLUDE REGEX "/[^./][^/]*\\.(toml|dat|inp|ini|xml|txt|csv|m|md|py|cpp|hpp|cu)$")
list(FILTER names EXCLUDE REGEX "\\.results/")
list(TRANSFORM names PREPEND ${folder}/ OUTPUT_VARIABLE paths)
add_custom_command(OUTPUT bundle.cpp
  COMMAND ${CMAKE_COMMAND} -Dfolder=${folder} "-Dnames=${names}" -P ${CMAKE_CURRENT_SOURCE_DIR}/bundle.cmake
  DEPENDS ${paths} bundle.cmake
  VERBATIM)
target_sources(isobit_examples PRIVATE bundle.cpp)
