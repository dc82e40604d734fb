pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET GLOBAL jansson)
target_link_libraries(spherule_core PUBLIC PkgConfig::JANSSON)

target_sources(spherule_core PRIVATE
  document.c node.c node_color.c relative_path.c writer.c
  camera_keys.c light_keys.c material_keys.c particle_keys.c setup_keys.c
  scene.c scene_arrays.c scene_describe.c scene_edit.c scene_load.c scene_save.c scene_world.c
  entry.c)

foreach(demo shadows diffuse weekend)
  spherule_embed(spherule_core scene_${demo} ${PROJECT_SOURCE_DIR}/scenes/${demo}.json)
endforeach()
spherule_embed(spherule_core scene_default_look ${CMAKE_CURRENT_SOURCE_DIR}/default_look.json)
