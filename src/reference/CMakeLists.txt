target_sources(spherule_core PRIVATE intersect.c path.c phong.c scalar.c)
