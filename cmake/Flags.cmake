# How all of the project is compiled. Set on the folder, so that none of it reaches a parent project.
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)

# Contracting a * b + c into one instruction would give other bits on CPUs that have it.
add_compile_options(-ffp-contract=off -fno-math-errno -Wall -Wextra -Wconversion)
add_compile_definitions(_GNU_SOURCE)

if(SPHERULE_WERROR)
  add_compile_options(-Werror)
endif()

if(SPHERULE_SANITIZE OR SPHERULE_FUZZ)
  add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all
                      -fno-omit-frame-pointer)
  add_link_options(-fsanitize=address,undefined)
  add_compile_definitions(SPHERULE_SANITIZED)
endif()
if(SPHERULE_FUZZ)
  add_compile_options(-fsanitize=fuzzer-no-link)
endif()
