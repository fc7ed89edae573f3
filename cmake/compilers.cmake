# Languages and the flags that the same bits depend on.
include(CheckCXXSourceRuns)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
# The libraries also go into the Python module. With hidden symbols, that costs no speed.
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_CUDA_VISIBILITY_PRESET hidden)
# An installed copy tries the folders that its libraries came from before the system's.
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)
# Or CMake pads the built program's list with empty entries, which mean the current folder.
set(CMAKE_BUILD_WITH_INSTALL_RPATH ON)

include(${CMAKE_CURRENT_LIST_DIR}/cuda.cmake)

# Neither errno nor the exception flags are ever read; saying so lets loops vectorise and changes no value.
set(host_flags -ffp-contract=off -fno-math-errno -fno-trapping-math)
if(NOT ISOBIT_BASELINE AND NOT CMAKE_CROSSCOMPILING)
  check_cxx_source_runs([[
    int main() {
      return !(__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") && __builtin_cpu_supports("bmi2"));
    }]] ISOBIT_HAS_X86_64_V3)
  if(ISOBIT_HAS_X86_64_V3)
    set(ISOBIT_NEEDS_AVX2 ON)
    list(APPEND host_flags -march=x86-64-v3)
  endif()
endif()
list(JOIN host_flags "," nvcc_host_flags)

add_library(isobit_flags INTERFACE)
target_include_directories(isobit_flags INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/src>)
target_compile_features(isobit_flags INTERFACE $<INSTALL_INTERFACE:cxx_std_20>)
set_target_properties(isobit_flags PROPERTIES EXPORT_NAME flags)
target_compile_definitions(isobit_flags INTERFACE ISOBIT_HAS_CUDA=$<BOOL:${ISOBIT_HAS_CUDA}>)
target_compile_options(isobit_flags INTERFACE
  "$<$<COMPILE_LANGUAGE:CXX>:${host_flags}>"
  "$<BUILD_INTERFACE:$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra;-Wno-missing-field-initializers>>"
  # g++ 12 wrongly finds overlapping copies in std::string.
  "$<$<COMPILE_LANG_AND_ID:CXX,GNU>:-Wno-restrict>"
  "$<$<COMPILE_LANGUAGE:CUDA>:--fmad=false;--expt-relaxed-constexpr;-Xcompiler=${nvcc_host_flags}>"
  # A host function called from a kernel would otherwise be dropped with only a warning.
  "$<$<COMPILE_LANGUAGE:CUDA>:--Werror=cross-execution-space-call>")
