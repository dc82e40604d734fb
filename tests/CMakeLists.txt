pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)

# spherule_add_test(NAME SOURCE...): one cmocka program, linked with the library's inner names.
function(spherule_add_test name)
  add_executable(${name} ${ARGN})
  target_include_directories(${name} PRIVATE ${PROJECT_SOURCE_DIR}/tests)
  target_compile_definitions(${name} PRIVATE SOURCE_DIR="${PROJECT_SOURCE_DIR}")
  target_link_libraries(${name} PRIVATE spherule_core PkgConfig::CMOCKA)
  add_test(NAME ${name} COMMAND ${name})
  set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 600)
endfunction()

# A folder's name labels its tests: ctest -L kernels.
file(GLOB suites CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(suite ${suites})
  get_filename_component(folder ${suite} DIRECTORY)
  get_filename_component(label ${folder} NAME)
  add_subdirectory(${folder})
  set_property(DIRECTORY ${folder} APPEND PROPERTY LABELS ${label})
endforeach()
