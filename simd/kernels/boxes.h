/* Testing a node's boxes, all at once, and stacking the children that were hit. */
#pragma once

#include "kernels/rays.h"

/* How to turn one axis's planes into distances: plane * inverse + offset. `near_row` is the byte
 * offset in a node of the planes where the ray enters; it leaves by the other row of the pair. */
typedef struct Slab {
    size_t near_row;
    float near_inverse, near_offset, far_inverse, far_offset;
} Slab;

/* A stack holds links with their entry distances, the nearest on top, above a link to nothing. */
typedef struct Stack {
    uint32_t *links;
    int32_t *entries;
} Stack;

/* Room for every node on the way down to leave its other children, and for a whole vector's store.
 */
INLINE size_t stack_size(const Store *store) { return ((size_t)store->depth + 2) * LANES; }

INLINE const char *node_at(const Store *store, uint32_t link) {
    return (const char *)store->nodes + (link >> LINK_SHIFT) * node_size(LANES);
}

INLINE VUint node_row(const char *node, size_t row) { return ((const VUint *)node)[row]; }

INLINE void prefetch(const void *start, size_t size) {
    for (size_t offset = 0; offset < size; offset += 64)
        __builtin_prefetch((const char *)start + offset);
}

INLINE VFloat safe_inverse(VFloat direction) {
    return 1.0f / flip(maximum(absolute(direction), splat(MIN_DIRECTION)), as_bits(direction));
}

/* Distances as the integers that their bits spell. Those order floats from 0 up, which is all that
 * matters here, and integer minima are faster. */
typedef struct Interval {
    VInt enter, leave;
} Interval;

INLINE Interval up_to(VFloat distance) { return (Interval){{0}, (VInt)as_bits(distance)}; }

INLINE Interval narrow(Interval interval, VFloat enter, VFloat leave) {
    return (Interval){int_maximum(interval.enter, (VInt)as_bits(enter)),
                      int_minimum(interval.leave, (VInt)as_bits(leave))};
}

INLINE Mask is_open(Interval interval) {
    return int_less(interval.enter, interval.leave + BOX_SLACK);
}

INLINE Interval clip_to_slab(Interval interval, const char *node, Slab slab) {
    const VFloat near = *(const VFloat *)(node + slab.near_row);
    const VFloat far = *(const VFloat *)(node + (slab.near_row ^ sizeof(VFloat)));
    return narrow(interval,
                  loose_multiply_add(near, splat(slab.near_inverse), splat(slab.near_offset)),
                  loose_multiply_add(far, splat(slab.far_inverse), splat(slab.far_offset)));
}

/* Writes the children with open intervals at `top`, the farthest first, and counts them. */
INLINE unsigned push_children(const char *node, Interval interval, uint32_t octant, Stack top) {
    const VUint order = node_row(node, NODE_ORDER) >> 4 * octant;
    const VUint entries = permute(
        choose_uint(is_open(interval), (VUint)interval.enter, splat_uint(UINT32_MAX)), order);
    const unsigned bits = mask_bits(int_less((VInt)splat_uint(UINT32_MAX), (VInt)entries));
    const Squeeze plan = squeeze_plan(bits);
    store_uints(top.entries, squeeze(plan, entries));
    store_uints(top.links, permute(node_row(node, NODE_CHILDREN), squeeze(plan, order)));
    return count_lanes(bits);
}
