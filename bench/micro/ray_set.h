/* The rays that the query benchmarks trace again and again. */
#pragma once

#include "fixture.h"

/* Enough that a large tree does not stay in the cache from one iteration to the next. */
enum { RAY_GRID = 512, RAY_COUNT = RAY_GRID * RAY_GRID };

typedef enum RayKind {
    RAYS_CAMERA,    /* through a grid over the frame, in tiles */
    RAYS_SCATTERED, /* from where those hit, in Lambert's distribution */
    RAYS_SHADOW     /* from where those hit, toward a distant light */
} RayKind;

typedef struct RaySet {
    RayKind kind;
    size_t count;
    float origin[3][RAY_COUNT], direction[3][RAY_COUNT], distance[RAY_COUNT];
    uint32_t hit[RAY_COUNT];
} RaySet;

/* To be given to free(). */
RaySet *ray_set_create(const Fixture *fixture, RayKind kind);

/* Asks whether shadow rays are blocked, and for the closest hit of all others. */
void ray_set_trace(RaySet *rays, const Fixture *fixture, int threads);
