find_package(ZLIB REQUIRED)
pkg_check_modules(STB REQUIRED stb)
pkg_check_modules(OPENEXR REQUIRED OpenEXR>=3.1)

# Only the C core: the rest of OpenEXR is C++, and would be loaded at every start.
list(FILTER OPENEXR_LINK_LIBRARIES INCLUDE REGEX OpenEXRCore)
target_link_libraries(spherule_core PUBLIC ZLIB::ZLIB ${OPENEXR_LINK_LIBRARIES})
target_include_directories(spherule_core SYSTEM PRIVATE ${STB_INCLUDE_DIRS} ${OPENEXR_INCLUDE_DIRS})
target_sources(spherule_core PRIVATE bitmap.c deflate.c exr.c pfm.c stb_formats.c transfer.c write.c)

find_file(SPHERULE_FONT DejaVuSans.ttf REQUIRED
  PATHS /usr/share/fonts /usr/local/share/fonts
  PATH_SUFFIXES truetype/dejavu dejavu dejavu-sans-fonts TTF truetype
  NO_CMAKE_FIND_ROOT_PATH
  DOC "The TrueType font of legends, which is built into the library")
spherule_embed(spherule_core legend_font ${SPHERULE_FONT})
target_sources(spherule_core PRIVATE legend/canvas.c legend/color_bar.c legend/draw.c legend/key.c
                                     legend/layout.c legend/text.c legend/ticks.c)

# stb's JPEG writer lets bits that it has written fall off the top of a signed int.
set_property(SOURCE stb_formats.c TARGET_DIRECTORY spherule_core
             APPEND PROPERTY COMPILE_OPTIONS -fno-sanitize=shift-base)
