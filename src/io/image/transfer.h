/* From linear light to 8-bit levels: clamp, encode, round. Done by comparing with the values at
 * which the level steps up, which is exact and quick. */
#pragma once

#include "base/little_endian.h"
#include "scene/settings.h"

/* Floats from 2^-20 to 1 fall into buckets by their leading bits. None holds two steps. */
enum {
    BUCKET_SHIFT = 16,
    FIRST_BUCKET = (127 - 20) << 23 >> BUCKET_SHIFT,
    LAST_BUCKET = 127 << 23 >> BUCKET_SHIFT
};

typedef struct TransferTable {
    float next_level_from[256];
    uint8_t bucket_level[LAST_BUCKET - FIRST_BUCKET + 1]; /* of the bucket's least value */
} TransferTable;

void transfer_table_init(TransferTable *table, Transfer transfer);

static inline uint8_t transfer_encode(const TransferTable *table, float linear) {
    int32_t bucket = (int32_t)(FloatBits){.value = linear}.bits >> BUCKET_SHIFT;
    bucket = bucket < FIRST_BUCKET ? FIRST_BUCKET : bucket;
    bucket = bucket > LAST_BUCKET ? LAST_BUCKET : bucket;
    const uint8_t level = table->bucket_level[bucket - FIRST_BUCKET];
    return (uint8_t)(level + (linear >= table->next_level_from[level]));
}
