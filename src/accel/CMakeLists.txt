target_sources(spherule_core PRIVATE span.c split.c store_build.c tree.c)
