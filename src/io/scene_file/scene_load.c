/* The pass over a scene's data. */
#include "base/error.h"
#include "io/scene_file/scene.h"

#include <stdlib.h>

/* Where spheres go. Either may be NULL. */
typedef struct Load {
    Outline *outline;
    Painter *painter;
} Load;

static spherule_status load_sphere(const SphereEntry *sphere, void *user, spherule_error *error) {
    const Load *load = user;
    if (load->outline)
        outline_add(load->outline, sphere->center, sphere->radius);
    if (!load->painter)
        return SPHERULE_OK;
    uint32_t surface;
    TRY(painter_surface(load->painter, &sphere->paint, sphere->paint.color, &surface, error));
    return sphere_list_add(load->painter->list, sphere->center, sphere->radius, surface, error);
}

spherule_status scene_load(spherule_scene *scene, const Setup *setup, SphereList *list,
                           spherule_error *error) {
    const Materials materials = materials_of(&scene->root, setup);
    Load load = {0};
    scene->surveyed = false;
    free(scene->outline);
    scene->outline = NULL;
    if (view_needs_outline(&setup->view) && !(load.outline = scene->outline = outline_create()))
        return FAIL_MEMORY(error, "fitting the camera");
    if (list && !(load.painter = calloc(1, sizeof *load.painter)))
        return FAIL_MEMORY(error, "colours");
    if (list)
        load.painter->list = list;
    const spherule_status status =
        scene_visit_spheres(scene, &materials, load_sphere, &load, error);
    free(load.painter);
    scene->surveyed = status == SPHERULE_OK;
    return status;
}

spherule_status scene_survey(spherule_scene *scene, const Setup *setup, spherule_error *error) {
    if (scene->surveyed && (scene->outline || !view_needs_outline(&setup->view)))
        return SPHERULE_OK;
    return scene_load(scene, setup, NULL, error);
}
