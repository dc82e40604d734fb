/* Collects a scene's spheres in input order, as floats about an origin near the data. A world takes
 * the list over and reorders it in place into its structure-of-arrays store. */
#pragma once

#include "base/pages.h"
#include "scene/material.h"
#include "spherule.h"
#include "store.h"

/* One sphere relative to the origin: x, y, z and the radius. */
typedef struct Sphere {
    _Alignas(16) float value[4];
} Sphere;

enum { SPHERE_RADIUS = 3 };

/* A sphere that comes within its own radius of the origin, so that it may be a giant. */
typedef struct GiantCandidate {
    uint32_t index;
    float radius;
    float power; /* |centre|^2 - radius^2, from the input's doubles */
} GiantCandidate;

/* Start from a zeroed list. */
typedef struct SphereList {
    uint32_t count, material_count, surface_count;
    Pages spheres;         /* Sphere */
    Pages sphere_surfaces; /* uint32_t; stays empty while every sphere has surface 0 */
    Pages materials;       /* Material */
    Pages surfaces;        /* Surface */
    bool has_origin;
    double origin[3];
    Pages pending; /* double[4]: the first spheres, held until they have chosen the origin */
    float min_radius;
    uint32_t candidate_count;
    GiantCandidate candidates[MAX_GIANTS + 1]; /* the largest, in falling order */
} SphereList;

spherule_status sphere_list_add_material(SphereList *list, const Material *material,
                                         uint32_t *index, spherule_error *error);

/* Surfaces get consecutive indices. Sharing them among spheres saves memory and time. */
spherule_status sphere_list_add_surface(SphereList *list, const Surface *surface, uint32_t *index,
                                        spherule_error *error);

/* Announces `count` more spheres: refuses too many, and spares the list from growing in steps. */
spherule_status sphere_list_expect(SphereList *list, size_t count, spherule_error *error);

/* Refuses a centre or radius that is not finite or is past the limits. The caller adds the place.
 */
spherule_status sphere_list_add(SphereList *list, const double center[3], double radius,
                                uint32_t surface, spherule_error *error);

/* Converts any pending spheres. The world calls it. */
void sphere_list_finish(SphereList *list);

void sphere_list_free(SphereList *list);
