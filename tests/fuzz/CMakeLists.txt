# The readers are compiled once more under the sanitizers, without optimisation, which takes a fraction of a
# whole build. The linker prefers them to the libraries' own. Under the sanitize preset, all code is watched.
set(sanitizers -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all)

add_executable(fuzz EXCLUDE_FROM_ALL checkpoints.cpp main.cpp mutation.cpp recipes.cpp targets.cpp)
isobit_batch(fuzz)
target_compile_options(fuzz PRIVATE -O1)
target_link_options(fuzz PRIVATE ${sanitizers})
target_link_libraries(fuzz PRIVATE isobit::run isobit::diagnose)
set_target_properties(fuzz PROPERTIES OUTPUT_NAME fuzz_readers RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)

if(NOT CMAKE_CXX_FLAGS MATCHES "-fsanitize")
  add_library(watched_readers OBJECT EXCLUDE_FROM_ALL ${ISOBIT_READERS})
  isobit_batch(watched_readers)
  target_compile_options(watched_readers PRIVATE -O0 -g1 -D_GLIBCXX_ASSERTIONS ${sanitizers})
  # These checks would double the time to compile, and most of what they find ends in a crash anyway.
  target_compile_options(watched_readers PRIVATE -fno-sanitize=null,alignment,vptr,pointer-overflow
    $<$<CXX_COMPILER_ID:GNU>:--param=asan-instrumentation-with-call-threshold=0>)
  target_link_libraries(watched_readers PRIVATE isobit::io isobit::muparser)
  target_include_directories(watched_readers SYSTEM PRIVATE ${PUGIXML_INCLUDE_DIR})
  target_precompile_headers(watched_readers PRIVATE
    <algorithm> <cmath> <filesystem> <fmt/format.h> <fstream> <functional> <map> <memory> <optional> <set> <span>
    <string> <variant> <vector> ${PROJECT_SOURCE_DIR}/src/isobit/io/setting.hpp)
  # Lint must find each file's usual command.
  set_target_properties(watched_readers PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
  target_link_libraries(fuzz PRIVATE watched_readers)
endif()
