/* Walks the tree with rays that have nothing in common. The lanes hold a node's boxes or a leaf's
 * spheres, and test them against one ray.
 *
 * A single ray's walk is a chain of cache misses and unpredictable branches. So all rays of a chunk
 * take one step each, sorted into queues by the kind of step. No loop over a queue branches on its
 * data, and memory is asked for a whole pass before it is needed. */
#pragma once

#include "kernels/boxes.h"
#include "kernels/intersect.h"

/* A ray, and the link or leaf that it is to visit. */
typedef struct Queue {
    uint32_t ray[CHUNK_RAYS + LANES], target[CHUNK_RAYS + LANES];
} Queue;

typedef struct LeafQueue {
    uint32_t ray[(CHUNK_RAYS + 1) * LANES], leaf[(CHUNK_RAYS + 1) * LANES];
} LeafQueue;

typedef struct Walk {
    Floats inverse[3], offset[3];
    Uints near_row[3], octant;
    Uints top; /* where in `stacks` each ray's topmost link is */
    uint32_t active[CHUNK_RAYS + LANES];
    Queue branches, twigs;
    LeafQueue leaves;
} Walk;

/* Every ray's stack. An odd number of cache lines apart, they spread over the cache's sets. */
typedef struct Stacks {
    Stack all;
    uint32_t stride;
} Stacks;

INLINE uint32_t stack_stride(const Store *store) {
    return (uint32_t)((stack_size(store) + 15) / 16 | 1) * 16;
}

INLINE Interval clip_ray(const Walk *walk, const Rays *rays, size_t ray, const char *node) {
    Interval interval = up_to(splat(rays->distance.ray[ray]));
    for (int axis = 0; axis < 3; axis++) {
        const float inverse = walk->inverse[axis].ray[ray], offset = walk->offset[axis].ray[ray];
        interval =
            clip_to_slab(interval, node,
                         (Slab){walk->near_row[axis].ray[ray], inverse, offset, inverse, offset});
    }
    return interval;
}

/* Lists the rays of the chosen packets that meet the root's box, with the root on their stacks. */
KERNEL size_t start_walk(const Store *store, const Rays *rays, uint64_t chosen, Walk *walk,
                         Stacks stacks) {
    size_t count = 0;
    for (; chosen; chosen &= chosen - 1) {
        const size_t packet = (size_t)__builtin_ctzll(chosen);
        Interval interval = up_to(rays->distance.packet[packet]);
        VUint octant = {0};
        for (uint32_t axis = 0; axis < 3; axis++) {
            const VFloat inverse = safe_inverse(rays->direction[axis].packet[packet]);
            const VFloat offset = -rays->origin[axis].packet[packet] * inverse;
            const VUint falls = as_bits(inverse) >> 31;
            walk->inverse[axis].packet[packet] = inverse;
            walk->offset[axis].packet[packet] = offset;
            walk->near_row[axis].packet[packet] = (2 * axis + falls) * (uint32_t)sizeof(VFloat);
            octant |= falls << axis;
            const VFloat low = loose_multiply_add(splat(store->bounds[axis][0]), inverse, offset);
            const VFloat high = loose_multiply_add(splat(store->bounds[axis][1]), inverse, offset);
            interval = narrow(interval, minimum(low, high), maximum(low, high));
        }
        const VUint ray = lane_indices() + (uint32_t)(packet * LANES);
        walk->octant.packet[packet] = octant;
        walk->top.packet[packet] = ray * stacks.stride;
        const unsigned bits =
            mask_bits(is_open(interval) & is_positive(rays->distance.packet[packet]));
        store_uints(walk->active + count, squeeze(squeeze_plan(bits), ray));
        count += count_lanes(bits);
    }
    return count;
}

typedef struct Counts {
    size_t active, branches, twigs;
} Counts;

/* Pops each active ray's next node into the queue for its kind, and drops the rays that are done.
 */
KERNEL Counts route_rays(const Store *store, Walk *walk, const uint32_t *links, size_t active) {
    Counts counts = {0};
    for (size_t i = 0; i < active; i++) {
        const uint32_t ray = walk->active[i], link = links[walk->top.ray[ray]--];
        prefetch(node_at(store, link), node_size(LANES));
        walk->active[counts.branches + counts.twigs] = ray;
        walk->branches.ray[counts.branches] = walk->twigs.ray[counts.twigs] = ray;
        walk->branches.target[counts.branches] = walk->twigs.target[counts.twigs] = link;
        counts.branches += link & LINK_TO_BRANCH;
        counts.twigs += link / LINK_TO_TWIG & 1;
    }
    counts.active = counts.branches + counts.twigs;
    return counts;
}

KERNEL void visit_branches(const Store *store, const Rays *rays, Walk *walk, Stack stacks,
                           size_t count) {
    const Store local = {.nodes = store->nodes};
    for (size_t i = 0; i < count; i++) {
        const size_t ray = walk->branches.ray[i], above = walk->top.ray[ray] + 1;
        const char *node = node_at(&local, walk->branches.target[i]);
        walk->top.ray[ray] +=
            push_children(node, clip_ray(walk, rays, ray, node), walk->octant.ray[ray],
                          (Stack){stacks.links + above, stacks.entries + above});
    }
}

/* Queues every leaf that is hit: ordering so few would cost more than it saves. */
KERNEL size_t visit_twigs(const Store *store, const Rays *rays, Walk *walk, size_t count) {
    const Store local = {.nodes = store->nodes};
    size_t leaves = 0;
    for (size_t i = 0; i < count; i++) {
        const uint32_t ray = walk->twigs.ray[i];
        const char *node = node_at(&local, walk->twigs.target[i]);
        const unsigned bits = mask_bits(is_open(clip_ray(walk, rays, ray, node)));
        store_uints(walk->leaves.ray + leaves, splat_uint(ray));
        store_uints(walk->leaves.leaf + leaves,
                    squeeze(squeeze_plan(bits), node_row(node, NODE_CHILDREN)));
        leaves += count_lanes(bits);
    }
    return leaves;
}

INLINE Ray splat_one_ray(const Rays *rays, size_t ray) {
    return (Ray){splat_ray(rays->origin, ray), splat_ray(rays->direction, ray)};
}

/* Keeps the leaves where a sphere has a root ahead that may be in reach. It needs no square root.
 */
KERNEL size_t filter_leaves(const Store *store, const Rays *rays, LeafQueue *queue, size_t count) {
    enum { AHEAD = 16 };
    const Store local = {.leaves = store->leaves};
    for (size_t i = 0; i < AHEAD && i < count; i++)
        prefetch(leaf_at(&local, queue->leaf[i]), LEAF_ROWS * sizeof(VFloat));
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        prefetch(leaf_at(&local, queue->leaf[i + AHEAD < count ? i + AHEAD : i]),
                 LEAF_ROWS * sizeof(VFloat));
        const uint32_t ray = queue->ray[i], leaf = queue->leaf[i];
        const Spheres spheres = load_leaf(&local, leaf);
        const Approach approach = closest_approach(splat_one_ray(rays, ray), spheres.center);
        const VFloat behind = minimum(approach.distance, splat(0));
        const Mask possible =
            less_equal(behind * behind, spheres.radius * spheres.radius - approach.miss2) &
            less_equal(approach.distance - spheres.radius, splat(rays->distance.ray[ray]));
        queue->ray[kept] = ray;
        queue->leaf[kept] = leaf;
        kept += any(possible);
    }
    return kept;
}

/* Drops the nodes that lie beyond a ray's new distance. */
INLINE void trim_stack(Walk *walk, Stacks stacks, uint32_t ray, float distance) {
    const VInt reach = (VInt)as_bits(splat(distance)) + BOX_SLACK;
    const uint32_t end = walk->top.ray[ray] + 1;
    uint32_t kept = ray * stacks.stride + 1, next = kept;
    do {
        const VUint entries = load_uints(stacks.all.entries + next);
        const VUint links = load_uints(stacks.all.links + next);
        const unsigned bits =
            mask_bits(int_less((VInt)entries, reach) & lanes_below(0, end - next));
        const Squeeze plan = squeeze_plan(bits);
        store_uints(stacks.all.entries + kept, squeeze(plan, entries));
        store_uints(stacks.all.links + kept, squeeze(plan, links));
        kept += count_lanes(bits);
        next += LANES;
    } while (next < end);
    walk->top.ray[ray] = kept - 1;
}

KERNEL void find_closest_in_leaves(const Store *store, Rays *rays, Walk *walk, size_t count) {
    for (size_t i = 0; i < count; i++) {
        const uint32_t ray = walk->leaves.ray[i], leaf = walk->leaves.leaf[i];
        const Crossing crossing = cross_spheres(splat_one_ray(rays, ray), load_leaf(store, leaf));
        const VFloat ahead =
            choose(is_positive(crossing.distance), crossing.distance, splat(INFINITY));
        const float nearest = lowest(ahead), before = rays->distance.ray[ray];
        const unsigned bits = mask_bits(equal(ahead, splat(nearest)));
        const unsigned from_inside = ~mask_bits(crossing.from_outside);

        const uint32_t lane = first_lane(bits),
                       hit = (leaf * LANES + lane) | from_inside >> lane << 31;
        const uint32_t closer = -(uint32_t)(nearest < before);
        rays->hit.ray[ray] = (hit & closer) | (rays->hit.ray[ray] & ~closer);
        rays->distance.ray[ray] = nearest < before ? nearest : before;

        if (((bits & (bits - 1)) != 0) | (nearest == before))
            for (unsigned tied = nearest <= before && nearest < INFINITY ? bits : 0; tied;
                 tied &= tied - 1)
                settle_ties(store, leaf * LANES + first_lane(tied), 1,
                            ~from_inside >> first_lane(tied), &rays->hit.ray[ray]);
    }
}

KERNEL void trim_stacks(const Rays *rays, Walk *walk, Stacks stacks, size_t count) {
    for (size_t i = 0; i < count; i++)
        trim_stack(walk, stacks, walk->leaves.ray[i], rays->distance.ray[walk->leaves.ray[i]]);
}

KERNEL void find_any_in_leaves(const Store *store, Rays *rays, Walk *walk, uint32_t stride,
                               size_t count) {
    for (size_t i = 0; i < count; i++) {
        const uint32_t ray = walk->leaves.ray[i];
        const VFloat distance =
            cross_spheres(splat_one_ray(rays, ray), load_leaf(store, walk->leaves.leaf[i]))
                .distance;
        const uint32_t clear =
            (uint32_t)any(is_positive(distance) & less(distance, splat(rays->distance.ray[ray]))) -
            1;
        rays->hit.ray[ray] &= clear;
        walk->top.ray[ray] = (walk->top.ray[ray] & clear) | (ray * stride & ~clear);
    }
}

/* Traces the packets whose bits are set in `chosen`. */
static void walk_tree(const Store *store, Rays *rays, uint64_t chosen, Goal goal, Walk *walk,
                      Stacks stacks) {
    const size_t active = start_walk(store, rays, chosen, walk, stacks);
    const bool root_is_twig = store->root & LINK_TO_TWIG;
    Queue *first = root_is_twig ? &walk->twigs : &walk->branches;
    for (size_t i = 0; i < active; i += LANES) {
        store_uints(first->ray + i, load_uints(walk->active + i));
        store_uints(first->target + i, splat_uint(store->root));
    }
    Counts counts = {active, root_is_twig ? 0 : active, root_is_twig ? active : 0};
    while (counts.active > 0) {
        if (counts.branches > 0)
            visit_branches(store, rays, walk, stacks.all, counts.branches);
        if (counts.twigs > 0) {
            const size_t leaves = visit_twigs(store, rays, walk, counts.twigs);
            const size_t kept = filter_leaves(store, rays, &walk->leaves, leaves);
            if (goal == ANY_HIT) {
                find_any_in_leaves(store, rays, walk, stacks.stride, kept);
            } else {
                find_closest_in_leaves(store, rays, walk, kept);
                trim_stacks(rays, walk, stacks, kept);
            }
        }
        counts = route_rays(store, walk, stacks.all.links, counts.active);
    }
}
