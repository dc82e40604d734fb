/* Tests unrelated rays against a few spheres, without a tree.
 *
 * Most packets miss most spheres, but not predictably. So a cheap test lists the packets that may
 * not, and only those get the real one. The cheap test is the textbook's discriminant multiplied
 * out, so that the terms of the ray alone and of the sphere alone are worked out once. */
#pragma once

#include "kernels/intersect.h"

typedef struct RayTerms {
    VFloat along;   /* -origin . direction */
    VFloat length2; /* -origin . origin, less the margin */
} RayTerms;

/* Returns a bit for each packet that may hit the sphere. */
INLINE uint64_t sift_packets(Spheres sphere, const Rays *rays, const RayTerms *terms,
                             size_t count) {
    const Vec3 twice = add(sphere.center, sphere.center);
    const VFloat power = dot(sphere.center, sphere.center) * (1 - CULL_PER_SQUARE) -
                         sphere.radius * sphere.radius * (1 + CULL_PER_SQUARE);
    uint64_t found = 0;
    for (size_t packet = count; packet-- > 0;) {
        const Ray ray = get_packet(rays, packet);
        const VFloat ahead =
            maximum(loose_dot_add(sphere.center, ray.direction, terms[packet].along), splat(0));
        const VFloat rest = loose_dot_add(twice, ray.origin, terms[packet].length2);
        found += found + any(less_equal(power, loose_multiply_add(ahead, ahead, rest)));
    }
    return found;
}

INLINE void sift_spheres(const Store *store, Rays *rays, size_t count, Goal goal) {
    RayTerms terms[CHUNK_PACKETS];
    for (size_t packet = 0; packet < count; packet++) {
        const Ray ray = get_packet(rays, packet);
        terms[packet] = (RayTerms){-loose_dot(ray.origin, ray.direction),
                                   loose_dot(ray.origin, ray.origin) * (CULL_PER_SQUARE - 1)};
    }
    for (uint32_t slot = 0; slot < store->ordinary_count; slot++) {
        const Spheres sphere = splat_sphere(store, slot);
        for (uint64_t found = sift_packets(sphere, rays, terms, count); found; found &= found - 1) {
            const size_t packet = (size_t)__builtin_ctzll(found);
            record_crossing(rays, packet, cross_spheres(get_packet(rays, packet), sphere), slot,
                            goal);
        }
    }
}
