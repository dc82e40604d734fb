target_sources(spherule_core PRIVATE camera.c sphere_list.c)
