#include "world/stage_fill.h"

#include "base/error.h"

#include <math.h>

static float finish_amount(const Material *material) {
    switch (material->type) {
    case MATERIAL_GLOSSY:
        return material->specular;
    case MATERIAL_METAL:
        return material->fuzz;
    case MATERIAL_GLASS:
        return material->ior;
    default:
        return material->reflective;
    }
}

spherule_status stage_fill_finishes(Stage *stage, const SphereList *list, Pages *memory,
                                    spherule_error *error) {
    if (!pages_reserve(memory, list->material_count * sizeof(Finish)))
        return FAIL_MEMORY(error, "materials");
    const Material *materials = list->materials.data;
    Finish *finishes = memory->data;
    for (uint32_t i = 0; i < list->material_count; i++)
        finishes[i] =
            (Finish){materials[i].type, materials[i].exponent, finish_amount(&materials[i]), 0};
    stage->finishes = finishes;

    const Surface *surfaces = list->surfaces.data;
    const uint32_t used = list->sphere_surfaces.data ? list->surface_count : list->count > 0;
    for (uint32_t i = 0; i < used; i++) {
        stage->features |= 1u << materials[surfaces[i].material].type;
        stage->has_one_finish =
            (i == 0 || stage->has_one_finish) && surfaces[i].material == surfaces[0].material;
    }
    return SPHERULE_OK;
}

/* The surface of a sphere that is emissive, else NULL. */
static const Surface *emissive_surface(const SphereList *list, uint32_t sphere) {
    const uint32_t *indices = list->sphere_surfaces.data;
    const Surface *surface = (const Surface *)list->surfaces.data + (indices ? indices[sphere] : 0);
    const Material *material = (const Material *)list->materials.data + surface->material;
    return material->type == MATERIAL_EMISSIVE ? surface : NULL;
}

static double emitter_power(const Emitter *emitter) {
    return (double)emitter->radius * emitter->radius *
           ((double)emitter->radiance[0] + emitter->radiance[1] + emitter->radiance[2]);
}

static void set_chances(Emitters *emitters, uint32_t *thresholds) {
    double total = 0;
    for (uint32_t i = 0; i < emitters->count; i++)
        total += emitter_power(&emitters->list[i]);
    const bool by_power = total > 1e-70; /* else power_scale would overflow */
    const double per_power = by_power ? 0.5 / total : 0,
                 base = (by_power ? 0.5 : 1) / emitters->count;
    emitters->base_chance = (float)base;
    emitters->power_scale = (float)sqrt(per_power);

    double before = 0;
    for (uint32_t i = 0; i < emitters->count; i++) {
        thresholds[i] = (uint32_t)fmin(before * 0x1p31, INT32_MAX);
        before += base + per_power * emitter_power(&emitters->list[i]);
    }
    emitters->thresholds = thresholds;
}

spherule_status stage_fill_emitters(Stage *stage, const SphereList *list, Pages *memory,
                                    spherule_error *error) {
    uint32_t count = 0;
    for (uint32_t i = 0; (stage->features & USES_EMITTERS) && i < list->count; i++)
        count += emissive_surface(list, i) != NULL;
    if (count == 0) {
        stage->features &= ~(uint32_t)USES_EMITTERS;
        return SPHERULE_OK;
    }
    if (!pages_reserve(memory, count * (sizeof(Emitter) + sizeof(uint32_t))))
        return FAIL_MEMORY(error, "the emissive spheres");

    Emitter *next = memory->data;
    stage->emitters = (Emitters){.count = count, .list = next};
    for (uint32_t i = 0; i < list->count; i++) {
        const Surface *surface = emissive_surface(list, i);
        const float *sphere = ((const Sphere *)list->spheres.data)[i].value;
        if (surface)
            *next++ = (Emitter){{sphere[0], sphere[1], sphere[2]},
                                sphere[SPHERE_RADIUS],
                                {surface->color[0], surface->color[1], surface->color[2]},
                                i};
    }
    set_chances(&stage->emitters, (uint32_t *)next);
    return SPHERULE_OK;
}
