find_package(ZLIB REQUIRED)
find_library(CSV_LIBRARY csv REQUIRED)
find_path(CSV_INCLUDE_DIR csv.h REQUIRED)

target_sources(spherule_core PRIVATE
  # The table, and the reader that fills it.
  elements.c format.c frame.c frame_values.c labels.c reader.c standard_names.c
  standard_values.c table.c
  # What formats share.
  binary_rows.c fixed_fields.c last_line.c number.c record.c source.c span.c
  text_blocks.c text_rows.c
  # The formats.
  cif_tokens.c csv.c csv_header.c csv_records.c csv_start.c decimal_mark.c gro.c lammps.c mmcif.c
  npy.c npy_header.c pdb.c ply.c ply_header.c xyz.c)
target_include_directories(spherule_core PRIVATE ${CSV_INCLUDE_DIR})
target_link_libraries(spherule_core PRIVATE ZLIB::ZLIB ${CSV_LIBRARY})
