cmake_minimum_required(VERSION 3.18)
project(spherule VERSION 1.0.0 LANGUAGES C DESCRIPTION "A batch renderer for spheres")

if(NOT CMAKE_BUILD_TYPE AND CMAKE_SOURCE_DIR STREQUAL PROJECT_SOURCE_DIR)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

option(SPHERULE_TESTS "Build the tests" OFF)
option(SPHERULE_BENCHMARKS "Build the benchmarks and peers" OFF)

include(cmake/Embed.cmake)
find_package(PkgConfig REQUIRED)
find_package(OpenMP REQUIRED COMPONENTS C)

# Contracting a * b + c into one instruction would give other bits on CPUs that have it.
add_compile_options(-ffp-contract=off -fno-math-errno -Wall -Wextra -Wconversion)
add_compile_definitions(_GNU_SOURCE)

# The whole library with its inner names visible, for the commands, tests and benchmarks.
add_library(spherule_core STATIC)
target_include_directories(spherule_core PUBLIC include src simd)
target_link_libraries(spherule_core PUBLIC OpenMP::OpenMP_C m)

foreach(part simd src/base src/scene src/accel src/reference src/world src/render src/io/particles
             src/io/image src/io/scene_file src/figure src/cli)
  if(EXISTS ${PROJECT_SOURCE_DIR}/${part}/CMakeLists.txt)
    add_subdirectory(${part})
  endif()
endforeach()

if(SPHERULE_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
if(SPHERULE_BENCHMARKS)
  add_subdirectory(bench)
endif()
