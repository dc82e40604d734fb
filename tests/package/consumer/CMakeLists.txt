# A user's project. It builds EXAMPLE with an installed Spherule or, given GIT_URL, a fetched one.
cmake_minimum_required(VERSION 3.21)
project(consumer LANGUAGES C)
enable_testing()

if(GIT_URL)
  include(FetchContent)
  FetchContent_Declare(spherule GIT_REPOSITORY ${GIT_URL} GIT_TAG main)
  FetchContent_MakeAvailable(spherule)
else()
  find_package(spherule 1.0 REQUIRED)
endif()

foreach(setting CMAKE_BUILD_TYPE CMAKE_C_FLAGS CMAKE_C_STANDARD CMAKE_C_VISIBILITY_PRESET
                CMAKE_POSITION_INDEPENDENT_CODE CMAKE_RUNTIME_OUTPUT_DIRECTORY BUILD_SHARED_LIBS
                CMAKE_CXX_COMPILER CPACK_GENERATOR)
  if(${setting})
    message(SEND_ERROR "Spherule set ${setting} in its parent to ${${setting}}")
  endif()
endforeach()

add_executable(example ${EXAMPLE})
target_link_libraries(example PRIVATE spherule::spherule)
# check_packaging.sh looks there for flags that leaked.
set_target_properties(example PROPERTIES EXPORT_COMPILE_COMMANDS ON)
