/* Scattered loads and stores, for a vec_<isa>.h to include last. They use no gather instructions,
 * which are microcoded on AMD's processors and slowed by a security fix on many of Intel's. */
#pragma once

static inline VUint gather(const void *words, VUint index) {
    VUint result = {0};
    for (int lane = 0; lane < LANES; lane++) {
        uint32_t word;
        memcpy(&word, (const uint32_t *)words + index[lane], sizeof word);
        result[lane] = word;
    }
    return result;
}

/* Transposes each four lanes of four vectors. */
static inline void transpose_quads(VFloat rows[4]) {
    const VFloat low02 = interleave_low(rows[0], rows[2]), low13 = interleave_low(rows[1], rows[3]);
    const VFloat high02 = interleave_high(rows[0], rows[2]),
                 high13 = interleave_high(rows[1], rows[3]);
    rows[0] = interleave_low(low02, low13);
    rows[1] = interleave_high(low02, low13);
    rows[2] = interleave_low(high02, high13);
    rows[3] = interleave_high(high02, high13);
}

static inline void gather_records(const void *records, VUint index, VFloat words[4]) {
    for (int row = 0; row < 4; row++) {
        Quad quads[LANES / 4];
        for (int group = 0; group < LANES / 4; group++)
            memcpy(&quads[group], (const Quad *)records + index[4 * group + row], sizeof(Quad));
        words[row] = join_quads(quads);
    }
    transpose_quads(words);
}

/* One lane's record, from words that transpose_quads has been applied to. */
static inline Quad lane_record(const VFloat transposed[4], int lane) {
    const VFloat row = transposed[lane % 4];
    const int first = lane / 4 * 4;
    return (Quad){row[first], row[first + 1], row[first + 2], row[first + 3]};
}
