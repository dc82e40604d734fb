/* Masks for instruction sets that keep them in vectors, as lanes of all ones or all zeros. */
#pragma once

#include "vec_types.h"

typedef VInt Mask;

static inline Mask less(VFloat a, VFloat b) { return a < b; }
static inline Mask less_equal(VFloat a, VFloat b) { return a <= b; }
static inline Mask equal(VFloat a, VFloat b) { return a == b; }
static inline Mask int_less(VInt a, VInt b) { return a < b; }
static inline Mask uint_equal(VUint a, VUint b) { return a == b; }

static inline Mask and_not(Mask a, Mask b) { return a & ~b; }
static inline VFloat keep(Mask mask, VFloat x) { return (VFloat)(mask & (VInt)x); }

/* For tables that move a mask's lanes to the front: their indices, 4 bits each. */
#define SET_LANE(bits, lane)                                                                       \
    (((bits) >> (lane)&1u) * (lane) << 4 * __builtin_popcount((bits) & ((1u << (lane)) - 1)))
#define SET_LANES_OF_4(bits) (SET_LANE(bits, 1u) | SET_LANE(bits, 2u) | SET_LANE(bits, 3u))
#define FOR_4_MASKS(entry, first)                                                                  \
    entry(first), entry((first) + 1), entry((first) + 2), entry((first) + 3)
#define FOR_16_MASKS(entry, first)                                                                 \
    FOR_4_MASKS(entry, first), FOR_4_MASKS(entry, (first) + 4), FOR_4_MASKS(entry, (first) + 8),   \
        FOR_4_MASKS(entry, (first) + 12)
