add_test(NAME shared_library_exports
         COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/check_exports.sh $<TARGET_FILE:spherule_shared>
                 ${PROJECT_SOURCE_DIR}/include/spherule.h)

add_executable(spiral ${PROJECT_SOURCE_DIR}/examples/spiral.c)
target_link_libraries(spiral PRIVATE spherule::spherule)
