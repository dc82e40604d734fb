spherule_add_test(image_transfer_test transfer_test.c)
spherule_add_test(image_legend_test legend_test.c)
spherule_add_test(image_formats_test formats_test.c $<TARGET_OBJECTS:film_fixtures>)
target_include_directories(image_formats_test SYSTEM PRIVATE ${STB_INCLUDE_DIRS})
