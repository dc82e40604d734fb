/* Four lanes of AArch64's NEON. vec_scalar.h and vec_avx2.h say what the operations mean. */
#pragma once

#include <arm_neon.h>

enum { LANES = 4 };

#include "vec_lane_masks.h"

static inline VFloat choose(Mask mask, VFloat yes, VFloat no) {
    return vbslq_f32((uint32x4_t)mask, yes, no);
}

static inline VFloat square_root(VFloat x) { return vsqrtq_f32(x); }

/* NEON's own minimum and maximum treat NaN and zeros otherwise than x86's. */
static inline VFloat minimum(VFloat a, VFloat b) { return choose(a < b, a, b); }
static inline VFloat maximum(VFloat a, VFloat b) { return choose(a > b, a, b); }

static inline VInt int_minimum(VInt a, VInt b) { return vminq_s32(a, b); }
static inline VInt int_maximum(VInt a, VInt b) { return vmaxq_s32(a, b); }
static inline VFloat loose_multiply_add(VFloat a, VFloat b, VFloat c) { return vfmaq_f32(c, a, b); }

static inline unsigned mask_bits(Mask mask) {
    return vaddvq_u32((VUint)mask & (VUint){1, 2, 4, 8});
}

static inline unsigned sign_bits(VUint x) { return mask_bits((VInt)x < 0); }

static inline float lowest(VFloat x) { return vminvq_f32(x); }

static inline VFloat interleave_low(VFloat a, VFloat b) { return vzip1q_f32(a, b); }
static inline VFloat interleave_high(VFloat a, VFloat b) { return vzip2q_f32(a, b); }

static inline VUint shuffle_bytes(VUint x, VUint bytes) {
    return (VUint)vqtbl1q_u8((uint8x16_t)x, (uint8x16_t)bytes);
}

#include "vec_byte_shuffle.h"
