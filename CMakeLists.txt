cmake_minimum_required(VERSION 3.20)
project(vectorforge LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
# The bridge loads this build and R's into one process, and neither may bind to the other's symbols.
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
add_compile_options(-Wall -Wextra -Wpedantic)

find_package(Threads REQUIRED)
file(GLOB_RECURSE core_sources CONFIGURE_DEPENDS cpp/core/*.cpp)
add_library(vectorforge_core STATIC ${core_sources})
target_include_directories(vectorforge_core PUBLIC cpp)
target_compile_options(vectorforge_core PRIVATE -Wconversion -Wshadow)
target_link_libraries(vectorforge_core PUBLIC Threads::Threads)

find_package(Python REQUIRED COMPONENTS Interpreter Development.Module)
find_package(pybind11 CONFIG REQUIRED)
file(GLOB binding_sources CONFIGURE_DEPENDS cpp/python/*.cpp)
pybind11_add_module(_core NO_EXTRAS ${binding_sources})
target_link_libraries(_core PRIVATE vectorforge_core)
install(TARGETS _core DESTINATION vectorforge_py)

# The bridge compiles the R package from these on first use.
set(r_package vectorforge_py/r_source/vectorforge)
install(DIRECTORY r_compat/ DESTINATION ${r_package}
        REGEX "r_compat/(tests|src/core|src/objects)$|\\.(o|so)$" EXCLUDE)
install(DIRECTORY cpp/core/ DESTINATION ${r_package}/src/core)
