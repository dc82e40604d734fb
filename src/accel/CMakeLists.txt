target_sources(spherule_core PRIVATE span_measure.c span_partition.c span_select.c split.c
                                     store_build.c tree.c)
