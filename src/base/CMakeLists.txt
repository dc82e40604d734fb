target_sources(spherule_core PRIVATE angle.c atomic_file.c error.c hint.c pages.c spelling.c)
