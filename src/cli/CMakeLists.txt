pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET jansson)

# Everything but main(), for both programs and the man page's writer.
add_library(spherule_cli STATIC
  arguments.c
  commands.c
  help.c
  machine_options.c
  messages.c
  numbers.c
  option_values.c
  program.c
  progress.c
  scene_keys.c
  scene_options.c
  stop.c
  verify.c)
target_link_libraries(spherule_cli PUBLIC spherule_core PkgConfig::JANSSON)
