# libspherule.so, from the objects of spherule_core. Linking that too brings its libraries.
add_library(spherule_shared SHARED $<TARGET_OBJECTS:spherule_core>)
add_library(spherule::spherule ALIAS spherule_shared)
target_link_libraries(spherule_shared PRIVATE spherule_core)
target_include_directories(spherule_shared INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)

set(export_map ${CMAKE_CURRENT_LIST_DIR}/exports.map)
target_link_options(spherule_shared PRIVATE LINKER:--version-script=${export_map})
set_target_properties(spherule_shared PROPERTIES
  OUTPUT_NAME spherule
  EXPORT_NAME spherule
  VERSION ${PROJECT_VERSION}
  SOVERSION ${PROJECT_VERSION_MAJOR}
  LINKER_LANGUAGE C
  LINK_DEPENDS ${export_map})
