target_sources(spherule_core PRIVATE framing.c outline.c paint.c view.c)
