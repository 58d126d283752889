cmake_minimum_required(VERSION 3.20)
project(vectorforge LANGUAGES CXX)

if(MSVC)
  message(FATAL_ERROR "vectorforge needs GCC or Clang. On Windows, put MinGW-w64's g++ on the PATH, "
                      "such as that of Rtools or MSYS2, and set CXX=g++.")
endif()

set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
# The bridge loads this build and R's into one process, and neither may bind to the other's symbols.
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
add_compile_options(-Wall -Wextra -Wpedantic)
if(MINGW)
  # The result then needs none of the compiler's own DLLs.
  add_link_options(-static)
endif()

find_package(Threads REQUIRED)
file(GLOB_RECURSE core_sources CONFIGURE_DEPENDS cpp/core/*.cpp)
add_library(vectorforge_core STATIC ${core_sources})
target_include_directories(vectorforge_core PUBLIC cpp)
target_compile_options(vectorforge_core PRIVATE -Wconversion -Wshadow)
target_link_libraries(vectorforge_core PUBLIC Threads::Threads)

# The unit tests link the same core as the extension. Only `--target core_tests` builds them.
option(VECTORFORGE_TESTS "Add the target core_tests, which needs doctest" OFF)
if(VECTORFORGE_TESTS)
  find_package(doctest REQUIRED)
  file(GLOB_RECURSE test_sources CONFIGURE_DEPENDS tests/cpp/*.cpp)
  add_executable(core_tests EXCLUDE_FROM_ALL ${test_sources})
  target_include_directories(core_tests PRIVATE tests/cpp)
  # The tests' own code takes longer to optimise than to run.
  target_compile_options(core_tests PRIVATE -O0)
  target_link_libraries(core_tests PRIVATE vectorforge_core doctest::doctest)
endif()

if(NOT CMAKE_CROSSCOMPILING)
  set(interpreter Interpreter)
endif()
find_package(Python REQUIRED COMPONENTS ${interpreter} Development.Module)
find_package(pybind11 CONFIG REQUIRED)
file(GLOB binding_sources CONFIGURE_DEPENDS cpp/python/*.cpp)
pybind11_add_module(_core NO_EXTRAS ${binding_sources})
target_link_libraries(_core PRIVATE vectorforge_core)
if(MINGW)
  # Before 3.12, Python's headers recognise 64-bit Windows only under Microsoft's compiler.
  target_compile_definitions(_core PRIVATE MS_WIN64=)
endif()
install(TARGETS _core DESTINATION vectorforge_py)

# Parsing the libraries' headers once saves about a fifth of the build, but ccache cannot cache the
# result. They then come before the pragma in basics.hpp, which older compilers may treat as a
# reason not to inline them.
option(VECTORFORGE_PRECOMPILE "Precompile the standard and pybind11 headers" OFF)
if(VECTORFORGE_PRECOMPILE AND CMAKE_CXX_COMPILER_VERSION VERSION_GREATER_EQUAL 12)
  target_precompile_headers(_core PRIVATE <pybind11/pybind11.h> <pybind11/numpy.h> <pybind11/stl.h>)
  target_precompile_headers(
    vectorforge_core PUBLIC <algorithm> <atomic> <chrono> <cmath> <condition_variable> <functional>
    <map> <memory> <mutex> <numeric> <optional> <stdexcept> <string> <thread> <unordered_map>
    <unordered_set> <variant> <vector>)
  # These headers come before that pragma, so they get the same setting from a flag.
  target_compile_options(vectorforge_core PUBLIC -ffp-contract=off)
endif()

# The bridge compiles the R package from these on first use.
set(r_package vectorforge_py/r_source/vectorforge)
install(DIRECTORY r_compat/ DESTINATION ${r_package}
        REGEX "r_compat/(tests|vignettes|src/objects|src/core)$|\\.(o|so|dll)$" EXCLUDE)
install(DIRECTORY cpp/core DESTINATION ${r_package}/src)
