# Only these files get instruction-set flags; src/world/machine.c checks for the same features.
function(spherule_add_backend name)
  target_sources(spherule_core PRIVATE ${name}.c)
  set_source_files_properties(${name}.c TARGET_DIRECTORY spherule_core
                              PROPERTIES COMPILE_OPTIONS "${ARGN}")
endfunction()

if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64|amd64)$")
  spherule_add_backend(sse4 -msse4.2 -mpopcnt)
  spherule_add_backend(avx2 -mavx2 -mfma -mbmi -mbmi2)
  spherule_add_backend(avx512 -mavx512f -mavx512dq -mavx512vl -mavx512bw -mfma -mbmi -mbmi2)
elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "^(aarch64|arm64)$")
  spherule_add_backend(neon)
endif()
