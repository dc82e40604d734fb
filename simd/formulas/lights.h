/* Sampling lights and emissive spheres, and what a bounce gains by running into them. The two ways
 * share each light's contribution by Veach's power heuristic. */
#pragma once

#include "formulas/camera.h"
#include "formulas/materials.h"

typedef struct LightSample {
    Vec3 direction;
    VFloat distance;
    Vec3 arriving;  /* radiance over density */
    VFloat density; /* infinite if no bounce can find the light */
} LightSample;

INLINE VFloat share_of(VFloat density, VFloat other_density) {
    const VFloat ratio = other_density / density;
    return 1.0f / (1.0f + ratio * ratio);
}

/* Far above any real light, and low enough that no path's sum overflows. */
INLINE Vec3 finite_radiance(Vec3 color) {
    const VFloat limit = splat((float)MAX_RADIANCE);
    return (Vec3){minimum(limit, color.x), minimum(limit, color.y), minimum(limit, color.z)};
}

/* A cap is a cone of directions, measured by its versine: 1 is a hemisphere, 2 everything. */
INLINE VFloat cap_density(VFloat cap) { return (0.5f / PI) / cap; }

INLINE Vec3 in_cap(Vec3 axis, VFloat cap, RandomPair random) {
    const VFloat away = cap * fraction(random.first);
    return around(axis, 1.0f - away, square_root(away * (2.0f - away)), random.second);
}

/* The way to a light's middle. */
INLINE LightSample toward_light(const Light *light, Vec3 position) {
    LightSample sample = {splat3(light->vector), splat(INFINITY), splat3(light->intensity),
                          splat(INFINITY)};
    if (light->is_point) {
        const Vec3 way = subtract(sample.direction, position);
        sample.distance = square_root(maximum(dot(way, way), splat(0x1p-120f)));
        sample.direction = scale(way, 1.0f / sample.distance);
    }
    return sample;
}

INLINE LightSample sample_light(const Light *light, Vec3 position, RandomPair random) {
    LightSample sample = toward_light(light, position);
    VFloat factor = splat(2 * PI / (2 - light->cap));
    if (light->is_point) {
        factor = factor / (sample.distance * sample.distance);
    } else if (light->cap > 0) {
        sample.direction = in_cap(sample.direction, splat(light->cap), random);
        sample.density = cap_density(splat(light->cap));
    }
    sample.arriving = finite_radiance(scale(sample.arriving, factor));
    return sample;
}

INLINE VFloat emitter_cap(Spheres sphere, Vec3 position) {
    const Vec3 way = subtract(sphere.center, position);
    const VFloat sine2 = sphere.radius * sphere.radius / dot(way, way);
    const VFloat cap = maximum(sine2 / (1.0f + square_root(1.0f - sine2)), splat(1e-30f));
    return choose(less(sine2, splat(1)), cap, splat(2));
}

INLINE VFloat emitter_density(const Emitters *emitters, VFloat radius, Vec3 radiance, VFloat cap) {
    const VFloat root_power = emitters->power_scale * (radius * square_root(sum3(radiance)));
    return (emitters->base_chance + root_power * root_power) * cap_density(cap);
}

INLINE VUint pick_emitter(const Emitters *emitters, VUint random) {
    VUint first = splat_uint(0);
    for (uint32_t count = emitters->count; count > 1; count -= count / 2) {
        const VUint middle = first + count / 2;
        const Mask before =
            int_less((VInt)(random >> 1), (VInt)gather(emitters->thresholds, middle));
        first = choose_uint(before, first, middle);
    }
    return first;
}

/* The light counts unless the closest hit is another sphere than the one with `*input_index`. It
 * need not be hit: a direction's floats may be too coarse to aim at a star. */
INLINE LightSample sample_emitter(const Emitters *emitters, Vec3 position, VUint random_choice,
                                  RandomPair random, VUint *input_index) {
    const VUint record = 2 * pick_emitter(emitters, random_choice);
    VFloat place[4], light[4];
    gather_records(emitters->list, record, place);
    gather_records(emitters->list, record + 1, light);
    const Spheres sphere = {{place[0], place[1], place[2]}, place[3]};
    const Vec3 radiance = {light[0], light[1], light[2]};
    *input_index = as_bits(light[3]);

    const VFloat cap = emitter_cap(sphere, position);
    const Mask outside = less(cap, splat(2));
    const Vec3 way = subtract(sphere.center, position);
    const VFloat distance = square_root(dot(way, way));
    const Vec3 axis =
        choose3(outside, scale(way, 1.0f / distance), (Vec3){splat(0), splat(0), splat(1)});
    const VFloat density = emitter_density(emitters, sphere.radius, radiance, cap);
    return (LightSample){in_cap(axis, cap, random), choose(outside, distance, splat(INFINITY)),
                         finite_radiance(scale(radiance, 1.0f / density)), density};
}

/* What a light sample adds to a path unless it is blocked. No bounce follows the last hit, so the
 * sample stands for the whole light there. */
INLINE Vec3 direct_light(uint32_t features, const ShadingPoint *point, const LightSample *sample,
                         Vec3 weight, bool last_hit) {
    const Response response = respond(features, point, sample->direction);
    Vec3 reflected = multiply(weight, response.value);
    if ((features & NEEDS_DENSITY) && !last_hit)
        reflected = scale(reflected, share_of(sample->density, response.density));
    return finite_radiance(multiply(reflected, sample->arriving));
}

/* The radiance that a ray of this density gains from an emitter that it hits. */
INLINE Vec3 emitted_light(const Stage *stage, Spheres sphere, Vec3 radiance, Vec3 origin,
                          VFloat density) {
    const VFloat cap = emitter_cap(sphere, origin);
    return scale(radiance, share_of(density, emitter_density(&stage->emitters, sphere.radius,
                                                             radiance, cap)));
}

INLINE Vec3 sky_color(const Stage *stage, Vec3 direction) {
    return add_scaled(splat3(stage->sky_middle), splat3(stage->sky_slope), direction.y);
}

/* The radiance that a bounce of this density gains by leaving the scene. */
INLINE Vec3 escaped_light(const Stage *stage, Vec3 direction, VFloat density) {
    Vec3 radiance = sky_color(stage, direction);
    if (!(stage->features & USES_SOFT_LIGHTS))
        return radiance;
    for (const Light *light = stage->lights; light < stage->lights + stage->light_count; light++) {
        if (light->cap == 0)
            continue;
        const Mask inside = less(versine(direction, splat3(light->vector)), splat(light->cap));
        const VFloat share = share_of(density, cap_density(splat(light->cap)));
        radiance = add_scaled(radiance, splat3(light->radiance), keep(inside, share));
    }
    return finite_radiance(radiance);
}

/* What a camera ray sees where it hits nothing. */
INLINE Vec3 background_color(const Stage *stage, Vec3 direction) {
    return stage->has_background ? splat3(stage->background) : sky_color(stage, direction);
}
