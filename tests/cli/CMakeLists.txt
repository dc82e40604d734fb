# The commands, run as a user runs them.
if(CMAKE_CROSSCOMPILING)
  return()
endif()

# Debian's python3-numpy and python3-pil serve the system's Python, which may not be first in PATH.
find_program(SPHERULE_TEST_PYTHON python3 HINTS /usr/bin REQUIRED)

# `spherule` with faults that a test cannot cause from outside.
add_executable(spherule_faulty faults.c ${PROJECT_SOURCE_DIR}/src/cli/main.c)
target_link_libraries(spherule_faulty PRIVATE spherule_cli)
target_link_options(spherule_faulty PRIVATE LINKER:--wrap=spherule_film_read,--wrap=fwrite)

set(environment
  PYTHONDONTWRITEBYTECODE=1
  SPHERULE=$<TARGET_FILE:spherule>
  SPHERULE_FAULTY=$<TARGET_FILE:spherule_faulty>
  SPHERULE_SANITIZED=$<BOOL:${SPHERULE_SANITIZE}>)
set(suites usage bad_input options pictures movies long_renders surroundings)
if(TARGET spherule-mpi)
  list(APPEND environment SPHERULE_MPI=$<TARGET_FILE:spherule-mpi> MPIEXEC=${MPIEXEC_EXECUTABLE})
  list(APPEND suites mpi)
endif()

foreach(suite ${suites} references)
  add_test(NAME cli_${suite} COMMAND ${SPHERULE_TEST_PYTHON} -m unittest -v test_${suite}
           WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  # CTest gives a folder's label only to tests that run in its build folder.
  set_tests_properties(cli_${suite} PROPERTIES ENVIRONMENT "${environment}" LABELS cli TIMEOUT 600)
endforeach()
set_tests_properties(cli_references PROPERTIES SKIP_REGULAR_EXPRESSION "OK \\(skipped")
