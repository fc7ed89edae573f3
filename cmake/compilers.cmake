# Languages and the flags that the same bits depend on.
include(CheckCXXSourceRuns)
include(CheckLanguage)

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

set(ISOBIT_HAS_CUDA OFF)
if(ISOBIT_CUDA)
  check_language(CUDA)
  if(CMAKE_CUDA_COMPILER)
    set(ISOBIT_HAS_CUDA ON)
    if(NOT CMAKE_CUDA_ARCHITECTURES)
      execute_process(COMMAND nvidia-smi -L RESULT_VARIABLE no_gpu OUTPUT_QUIET ERROR_QUIET)
      if(no_gpu)
        set(CMAKE_CUDA_ARCHITECTURES 90)
      else()
        set(CMAKE_CUDA_ARCHITECTURES native)
      endif()
    endif()
    set(CMAKE_CUDA_STANDARD 20)
    # The static runtime opens the driver on first use, so the program starts without one.
    set(CMAKE_CUDA_RUNTIME_LIBRARY Static)
    enable_language(CUDA)
    # CMake 3.25.1, which Debian 12 has, does not know this flag.
    set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20)
    set(CMAKE_CUDA20_EXTENSION_COMPILE_OPTION -std=c++20)
  endif()
endif()

# Neither errno nor the exception flags are ever read; saying so lets loops vectorise and changes no value.
set(host_flags -ffp-contract=off -fno-math-errno -fno-trapping-math)
if(NOT ISOBIT_BASELINE AND NOT CMAKE_CROSSCOMPILING)
  check_cxx_source_runs([[
    int main() {
      return !(__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") && __builtin_cpu_supports("bmi2"));
    }]] ISOBIT_HAS_X86_64_V3)
  if(ISOBIT_HAS_X86_64_V3)
    list(APPEND host_flags -march=x86-64-v3)
  endif()
endif()
list(JOIN host_flags "," nvcc_host_flags)

add_library(isobit_flags INTERFACE)
target_include_directories(isobit_flags INTERFACE ${PROJECT_SOURCE_DIR}/src)
target_compile_definitions(isobit_flags INTERFACE ISOBIT_HAS_CUDA=$<BOOL:${ISOBIT_HAS_CUDA}>)
target_compile_options(isobit_flags INTERFACE
  "$<$<COMPILE_LANGUAGE:CXX>:${host_flags};-Wall;-Wextra;-Wno-missing-field-initializers>"
  # g++ 12 wrongly finds overlapping copies in std::string.
  "$<$<COMPILE_LANG_AND_ID:CXX,GNU>:-Wno-restrict>"
  "$<$<COMPILE_LANGUAGE:CUDA>:--fmad=false;--expt-relaxed-constexpr;-Xcompiler=${nvcc_host_flags}>"
  # A host function called from a kernel would otherwise be dropped with only a warning.
  "$<$<COMPILE_LANGUAGE:CUDA>:--Werror=cross-execution-space-call>")
