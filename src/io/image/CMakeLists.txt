find_package(ZLIB REQUIRED)
pkg_check_modules(STB REQUIRED stb)
pkg_check_modules(OPENEXR REQUIRED OpenEXR>=3.1)

# Only the C core: the rest of OpenEXR is C++, and would be loaded at every start.
list(FILTER OPENEXR_LINK_LIBRARIES INCLUDE REGEX OpenEXRCore)
target_link_libraries(spherule_core PUBLIC ZLIB::ZLIB ${OPENEXR_LINK_LIBRARIES})
target_include_directories(spherule_core SYSTEM PRIVATE ${STB_INCLUDE_DIRS} ${OPENEXR_INCLUDE_DIRS})
target_sources(spherule_core PRIVATE bitmap.c deflate.c exr.c pfm.c stb_formats.c transfer.c write.c)
