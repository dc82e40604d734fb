cmake_minimum_required(VERSION 3.21)
project(spherule VERSION 1.0.0 LANGUAGES C DESCRIPTION "A batch renderer for spheres")

option(SPHERULE_TESTS "Build the tests" OFF)
option(SPHERULE_BENCHMARKS "Build the benchmarks and peers" OFF)
option(SPHERULE_FUZZ "Build the libFuzzer targets with the tests (needs Clang)" OFF)
option(SPHERULE_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(SPHERULE_WERROR "Treat warnings as errors" OFF)

if(PROJECT_IS_TOP_LEVEL)
  if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
  endif()
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
endif()

include(GNUInstallDirs)
include(cmake/Embed.cmake)
include(cmake/Flags.cmake)
find_package(PkgConfig REQUIRED)
find_package(OpenMP REQUIRED COMPONENTS C)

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
if(SPHERULE_BENCHMARKS AND EXISTS ${PROJECT_SOURCE_DIR}/bench/CMakeLists.txt)
  add_subdirectory(bench)
endif()
