# spherule_embed(TARGET SYMBOL FILE): links a file's bytes into the target as
#   extern const unsigned char SYMBOL[], SYMBOL_end[];
# A zero byte follows the end, so that text can be used as a string.
function(spherule_embed target symbol file)
  set(source ${CMAKE_CURRENT_BINARY_DIR}/embedded_${symbol}.c)
  # The checksum makes the source, and so the object, change with the file.
  file(SHA256 ${file} checksum)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
  file(CONFIGURE OUTPUT ${source} @ONLY CONTENT [[
/* @checksum@ */
__asm__(".pushsection .rodata\n"
        ".globl @symbol@, @symbol@_end\n"
        ".hidden @symbol@, @symbol@_end\n"
        "@symbol@: .incbin \"@file@\"\n"
        "@symbol@_end: .byte 0\n"
        ".popsection");
]])
  target_sources(${target} PRIVATE ${source})
endfunction()
