/* Sampling and shading are plain loops over a batch, written so that the compiler vectorises them.
 */
#include "render.h"

#include <math.h>

#ifdef __SSE3__
#include <pmmintrin.h>
#endif

/* The ray through (x, y), in pixels from the lower left, is corner + x * right + y * up. */
typedef struct Camera {
    float position[3], corner[3], right[3], up[3];
} Camera;

typedef struct Paths {
    Rays rays;
    int pixel[BATCH]; /* within the tile */
} Paths;

static Camera camera_of(const Workload *workload) {
    const double *p = workload->position;
    const double level = hypot(p[0], p[2]), distance = hypot(level, p[1]);
    const double step = 2 * tan(workload->fov * M_PI / 360) / workload->height;
    const double right[3] = {p[2] / level, 0, -p[0] / level};
    const double up[3] = {p[1] * right[2] / distance, level / distance,
                          -p[1] * right[0] / distance};
    Camera camera;
    for (int axis = 0; axis < 3; axis++) {
        const double across = workload->width * right[axis] + workload->height * up[axis];
        camera.position[axis] = (float)p[axis];
        camera.corner[axis] = (float)(-p[axis] / distance - step * across / 2);
        camera.right[axis] = (float)(step * right[axis]);
        camera.up[axis] = (float)(step * up[axis]);
    }
    return camera;
}

/* MurmurHash3's finaliser. Each half of its result is one random number. */
static inline uint32_t hash(uint32_t x) {
    x = (x ^ (x >> 16)) * 0x85ebca6bU;
    x = (x ^ (x >> 13)) * 0xc2b2ae35U;
    return x ^ (x >> 16);
}

static inline float half_to_unit(uint32_t bits) {
    return ((float)(int)(bits & 0xffff) + 0.5F) / 65536;
}

/* A packet holds the samples of one pixel: no rays are more coherent. */
static void start_paths(const Camera *restrict camera, int x, int y, uint32_t seed,
                        Paths *restrict paths) {
    for (int i = 0; i < BATCH; i++) {
        const uint32_t bits = hash(seed + (uint32_t)i);
        const int pixel = i / TILE_SAMPLES, column = x + pixel % TILE, row = y + pixel / TILE;
        const float u = (float)column + half_to_unit(bits);
        const float v = (float)row + half_to_unit(bits >> 16);
        for (int axis = 0; axis < 3; axis++) {
            paths->rays.origin[axis][i] = camera->position[axis];
            paths->rays.direction[axis][i] =
                camera->corner[axis] + u * camera->right[axis] + v * camera->up[axis];
        }
        paths->pixel[i] = pixel;
    }
    paths->rays.count = BATCH;
}

/* Counts the paths that reached the sky, and moves the others to the front. */
static void retire_paths(Paths *paths, float weight, float *sums) {
    Rays *rays = &paths->rays;
    int kept[BATCH], count = 0;
    for (int i = 0; i < rays->count; i++) {
        const bool missed = rays->distance[i] == INFINITY;
        sums[paths->pixel[i]] += missed ? weight : 0;
        kept[count] = i;
        count += !missed;
    }
    const int moves = count == rays->count ? 0 : count;
    for (int i = 0; i < moves; i++) {
        for (int axis = 0; axis < 3; axis++) {
            rays->origin[axis][i] = rays->origin[axis][kept[i]];
            rays->direction[axis][i] = rays->direction[axis][kept[i]];
            rays->normal[axis][i] = rays->normal[axis][kept[i]];
        }
        rays->distance[i] = rays->distance[kept[i]];
        paths->pixel[i] = paths->pixel[kept[i]];
    }
    rays->count = count;
}

/* The normal plus a point on the unit sphere has Lambert's distribution. Embree takes directions
 * of any length. */
static void bounce(Rays *rays, uint32_t seed) {
    const int count = rays->count;
    for (int i = 0; i < count; i++) {
        const uint32_t bits = hash(seed + (uint32_t)i);
        const float z = 2 * half_to_unit(bits) - 1;
        const float half_angle = (float)M_PI * (half_to_unit(bits >> 16) - 0.5F);
        const float square = half_angle * half_angle;
        const float sine = half_angle * (1 + square * (-0.16605F + square * 0.00761F));
        const float cosine = 1 + square * (-0.4967F + square * 0.03705F);
        const float ring = sqrtf(1 - z * z);
        const float random[3] = {ring * (1 - 2 * sine * sine), ring * 2 * sine * cosine, z};

        float point[3], squared_radius = 0, facing = 0, extent = 0;
        for (int axis = 0; axis < 3; axis++) {
            point[axis] = rays->origin[axis][i] + rays->distance[i] * rays->direction[axis][i];
            squared_radius += rays->normal[axis][i] * rays->normal[axis][i];
            facing += rays->normal[axis][i] * rays->direction[axis][i];
            extent += fabsf(rays->origin[axis][i]) + fabsf(point[axis]);
        }
        const float radius = sqrtf(squared_radius), to_unit = copysignf(1 / radius, -facing);
        const float clearance = 3e-7F * (extent + radius); /* a few rounding steps */
        for (int axis = 0; axis < 3; axis++) {
            const float normal = rays->normal[axis][i] * to_unit;
            rays->origin[axis][i] = point[axis] + clearance * normal;
            rays->direction[axis][i] = normal + random[axis];
        }
    }
}

static uint64_t trace_paths(const Workload *workload, const Tracing *tracing, uint32_t seed,
                            Paths *paths, float *sums) {
    uint64_t rays = 0;
    float weight = 1 / (float)workload->samples;
    for (int depth = 0; depth <= workload->bounces && paths->rays.count > 0; depth++) {
        seed = hash(seed + 1);
        if (depth > 0)
            bounce(&paths->rays, seed);
        const Query query = {.scene = tracing->scene,
                             .packet = depth == 0 ? tracing->camera_packet : tracing->bounce_packet,
                             .coherent = depth == 0,
                             .any_hit = depth == workload->bounces};
        query_trace(&query, &paths->rays);
        rays += (uint64_t)paths->rays.count;
        retire_paths(paths, weight, sums);
        weight *= (float)workload->albedo;
    }
    return rays;
}

uint64_t render(const Workload *workload, const Tracing *tracing, float *rgb) {
    const Camera camera = camera_of(workload);
    const int columns = workload->width / TILE, tiles = columns * (workload->height / TILE);
    uint64_t rays = 0;
#pragma omp parallel num_threads(tracing->threads) reduction(+ : rays)
    {
#ifdef __SSE3__ /* as Embree's manual asks */
        _mm_setcsr(_mm_getcsr() | _MM_FLUSH_ZERO_ON | _MM_DENORMALS_ZERO_ON);
#endif
        Paths paths = {0};
#pragma omp for schedule(dynamic, 16)
        for (int tile = 0; tile < tiles; tile++) {
            const int x = tile % columns * TILE, y = tile / columns * TILE;
            float sums[TILE * TILE] = {0};
            for (int sample = 0; sample < workload->samples; sample += TILE_SAMPLES) {
                const uint32_t seed = hash(hash((uint32_t)tile) + (uint32_t)sample);
                start_paths(&camera, x, y, seed, &paths);
                rays += trace_paths(workload, tracing, seed, &paths, sums);
            }
            for (int i = 0; i < TILE * TILE; i++) {
                const int index = (y + i / TILE) * workload->width + x + i % TILE;
                float *pixel = rgb + 3 * (size_t)index;
                pixel[0] = pixel[1] = pixel[2] = sums[i];
            }
        }
    }
    return rays;
}
