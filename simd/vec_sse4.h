/* Four lanes of SSE4.2. vec_scalar.h and vec_avx2.h say what the operations mean. */
#pragma once

#include <nmmintrin.h>

enum { LANES = 4 };

#include "vec_lane_masks.h"

static inline VFloat square_root(VFloat x) { return _mm_sqrt_ps(x); }
static inline VFloat minimum(VFloat a, VFloat b) { return _mm_min_ps(a, b); }
static inline VFloat maximum(VFloat a, VFloat b) { return _mm_max_ps(a, b); }
static inline VInt int_minimum(VInt a, VInt b) {
    return (VInt)_mm_min_epi32((__m128i)a, (__m128i)b);
}
static inline VInt int_maximum(VInt a, VInt b) {
    return (VInt)_mm_max_epi32((__m128i)a, (__m128i)b);
}
static inline VFloat loose_multiply_add(VFloat a, VFloat b, VFloat c) { return a * b + c; }

static inline unsigned mask_bits(Mask mask) { return (unsigned)_mm_movemask_ps((__m128)mask); }
static inline unsigned sign_bits(VUint x) { return mask_bits((Mask)x); }

static inline VFloat choose(Mask mask, VFloat yes, VFloat no) {
    return _mm_blendv_ps(no, yes, (__m128)mask);
}

static inline float lowest(VFloat x) {
    x = _mm_min_ps(x, _mm_movehl_ps(x, x));
    return _mm_min_ps(x, _mm_movehdup_ps(x))[0];
}

static inline VFloat interleave_low(VFloat a, VFloat b) { return _mm_unpacklo_ps(a, b); }
static inline VFloat interleave_high(VFloat a, VFloat b) { return _mm_unpackhi_ps(a, b); }

static inline VUint shuffle_bytes(VUint x, VUint bytes) {
    return (VUint)_mm_shuffle_epi8((__m128i)x, (__m128i)bytes);
}

#include "vec_byte_shuffle.h"
