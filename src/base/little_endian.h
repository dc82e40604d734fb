/* Little-endian numbers in a buffer. Each call moves the cursor past what it wrote or read. */
#pragma once

#include <endian.h>
#include <stdint.h>
#include <string.h>

static inline void put_u32(uint8_t **cursor, uint32_t value) {
    value = htole32(value);
    memcpy(*cursor, &value, sizeof value);
    *cursor += sizeof value;
}

static inline void put_u64(uint8_t **cursor, uint64_t value) {
    value = htole64(value);
    memcpy(*cursor, &value, sizeof value);
    *cursor += sizeof value;
}

static inline uint32_t get_u32(const uint8_t **cursor) {
    uint32_t value;
    memcpy(&value, *cursor, sizeof value);
    *cursor += sizeof value;
    return le32toh(value);
}

static inline uint64_t get_u64(const uint8_t **cursor) {
    uint64_t value;
    memcpy(&value, *cursor, sizeof value);
    *cursor += sizeof value;
    return le64toh(value);
}

typedef union FloatBits {
    float value;
    uint32_t bits;
} FloatBits;

typedef union DoubleBits {
    double value;
    uint64_t bits;
} DoubleBits;

static inline void put_f32(uint8_t **cursor, float value) {
    put_u32(cursor, (FloatBits){.value = value}.bits);
}

static inline void put_f64(uint8_t **cursor, double value) {
    put_u64(cursor, (DoubleBits){.value = value}.bits);
}

static inline float get_f32(const uint8_t **cursor) {
    return (FloatBits){.bits = get_u32(cursor)}.value;
}

static inline double get_f64(const uint8_t **cursor) {
    return (DoubleBits){.bits = get_u64(cursor)}.value;
}
