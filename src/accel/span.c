#include "accel/span.h"

#include <math.h>
#include <string.h>

enum { MIN_PIECE = 16384, MAX_PIECES = 256, RANKED_COUNT = 32 };

/* A run cut into equal pieces, one for each task. */
typedef struct Pieces {
    uint32_t begin, size, count;
} Pieces;

static Pieces cut_pieces(const Items *items, uint32_t begin, uint32_t end) {
    uint32_t count = (end - begin) / MIN_PIECE;
    count = count < items->workers ? count : items->workers;
    return (Pieces){begin, end - begin, count < MAX_PIECES ? count : MAX_PIECES};
}

static uint32_t piece_begin(Pieces pieces, uint32_t piece) {
    return pieces.begin + (uint32_t)((uint64_t)pieces.size * piece / pieces.count);
}

static inline void swap_items(Quad *spheres, uint32_t *indices, size_t a, size_t b) {
    const Quad sphere = spheres[a];
    const uint32_t index = indices[a];
    spheres[a] = spheres[b];
    indices[a] = indices[b];
    spheres[b] = sphere;
    indices[b] = index;
}

static Box value_range(const Quad *spheres, uint32_t begin, uint32_t end) {
    Box range = {spheres[begin], spheres[begin]};
    for (size_t i = begin + (end - begin) % 2; i < end; i += 2)
        range = box_union(range, (Box){quad_min(spheres[i], spheres[i + 1]),
                                       quad_max(spheres[i], spheres[i + 1])});
    return range;
}

static Box value_range_in_tasks(const Quad *spheres, Pieces pieces) {
    Box ranges[MAX_PIECES];
#pragma omp taskloop grainsize(1) shared(ranges)
    for (uint32_t i = 0; i < pieces.count; i++)
        ranges[i] = value_range(spheres, piece_begin(pieces, i), piece_begin(pieces, i + 1));
    Box range = empty_box();
    for (uint32_t i = 0; i < pieces.count; i++)
        range = box_union(range, ranges[i]);
    return range;
}

Span span_measure(const Items *items, uint32_t begin, uint32_t end) {
    const Pieces pieces = cut_pieces(items, begin, end);
    Span span = {begin, end,
                 pieces.count > 1 ? value_range_in_tasks(items->spheres, pieces)
                                  : value_range(items->spheres, begin, end)};
    const Quad size = span.values.high - span.values.low;
    if (size[0] + size[1] + size[2] + size[3] == 0) {
        for (uint32_t i = begin + 1; i < end; i++)
            if (items->indices[i] < items->indices[begin])
                swap_items(items->spheres, items->indices, i, begin);
        span.end = begin + 1;
    }
    return span;
}

/* Lomuto's scheme without its branch, which would be mispredicted half the time. */
static uint32_t partition(const Items *items, uint32_t begin, uint32_t end, int axis, float pivot) {
    Quad *spheres = items->spheres;
    uint32_t *indices = items->indices;
    size_t middle = begin;
    for (size_t i = begin; i < end; i++) {
        const bool below = ((const float *)&spheres[i])[axis] < pivot;
        swap_items(spheres, indices, i, middle);
        middle += below;
    }
    return (uint32_t)middle;
}

typedef struct Run {
    uint32_t begin, end;
} Run;

/* Steps through the items of several runs. */
typedef struct Cursor {
    const Run *run;
    uint32_t offset;
} Cursor;

static uint32_t cursor_next(Cursor *cursor) {
    while (cursor->offset >= cursor->run->end - cursor->run->begin) {
        cursor->offset -= cursor->run->end - cursor->run->begin;
        cursor->run++;
    }
    return cursor->run->begin + cursor->offset++;
}

/* Partitions each piece alone, then exchanges what lies on the wrong side of the common middle. */
static uint32_t partition_in_tasks(const Items *items, Pieces pieces, int axis, float pivot) {
    uint32_t middles[MAX_PIECES];
#pragma omp taskloop grainsize(1) shared(middles)
    for (uint32_t i = 0; i < pieces.count; i++)
        middles[i] =
            partition(items, piece_begin(pieces, i), piece_begin(pieces, i + 1), axis, pivot);

    uint32_t middle = pieces.begin;
    for (uint32_t i = 0; i < pieces.count; i++)
        middle += middles[i] - piece_begin(pieces, i);

    Run too_early[MAX_PIECES], too_late[MAX_PIECES];
    Pieces swaps = {0, 0, pieces.count};
    for (uint32_t i = 0; i < pieces.count; i++) {
        const uint32_t begin = piece_begin(pieces, i), end = piece_begin(pieces, i + 1);
        const uint32_t border = middle < begin ? begin : middle > end ? end : middle;
        too_early[i] = (Run){middles[i], border > middles[i] ? border : middles[i]};
        too_late[i] = (Run){border < middles[i] ? border : middles[i], middles[i]};
        swaps.size += too_early[i].end - too_early[i].begin;
    }
#pragma omp taskloop grainsize(1) shared(too_early, too_late)
    for (uint32_t i = 0; i < swaps.count; i++) {
        const uint32_t first = piece_begin(swaps, i), end = piece_begin(swaps, i + 1);
        Cursor early = {too_early, first}, late = {too_late, first};
        for (uint32_t n = first; n < end; n++)
            swap_items(items->spheres, items->indices, cursor_next(&early), cursor_next(&late));
    }
    return middle;
}

uint32_t span_partition(const Items *items, uint32_t begin, uint32_t end, int axis, float pivot) {
    const Pieces pieces = cut_pieces(items, begin, end);
    return pieces.count > 1 ? partition_in_tasks(items, pieces, axis, pivot)
                            : partition(items, begin, end, axis, pivot);
}

/* Sorts a few items by counting, for each, the smaller ones: quadratic, but in vectors and with no
 * branch to mispredict. Each key's low bits are its place, which makes the keys distinct. */
static void sort_by_rank(const Items *items, uint32_t begin, uint32_t count, int axis, float low) {
    typedef int32_t Keys __attribute__((vector_size(16)));
    Quad spheres[RANKED_COUNT];
    uint32_t indices[RANKED_COUNT];
    int32_t keys[RANKED_COUNT] = {0};
    for (uint32_t i = 0; i < count; i++) {
        spheres[i] = items->spheres[begin + i];
        indices[i] = items->indices[begin + i];
        const float above = ((const float *)&items->spheres[begin + i])[axis] - low;
        memcpy(&keys[i], &above, sizeof above);
        keys[i] = (keys[i] & -RANKED_COUNT) | (int32_t)i;
    }
    for (uint32_t first = 0; first < count; first += RANKED_COUNT / 2) {
        Keys own[RANKED_COUNT / 8], ranks[RANKED_COUNT / 8] = {0};
        memcpy(own, keys + first, sizeof own);
        for (uint32_t other = 0; other < count; other++)
            for (int i = 0; i < RANKED_COUNT / 8; i++)
                ranks[i] -= own[i] > keys[other];
        uint32_t places[RANKED_COUNT / 2];
        memcpy(places, ranks, sizeof places);
        for (uint32_t i = first; i < count && i < first + RANKED_COUNT / 2; i++) {
            items->spheres[begin + places[i - first]] = spheres[i];
            items->indices[begin + places[i - first]] = indices[i];
        }
    }
}

/* Guesses the wanted value as if the values were evenly spread, and errs toward the larger part, so
 * that the search goes on in the smaller one. */
static float interpolated_pivot(uint32_t before, uint32_t after, float low, float high) {
    const float count = (float)(before + after), near = (float)(before < after ? before : after);
    const float share = fminf(near + 2 * sqrtf(near) + 1, count / 2) / count;
    return before < after ? low + (high - low) * share : high - (high - low) * share;
}

void span_select(const Items *items, const Span *span, int axis, uint32_t middle) {
    uint32_t begin = span->begin, end = span->end, failures = 0, random = middle;
    float low = span->values.low[axis], high = span->values.high[axis];
    while (begin < middle && middle < end && low < high) {
        const uint32_t count = end - begin;
        if (count <= RANKED_COUNT) {
            sort_by_rank(items, begin, count, axis, low);
            return;
        }
        /* Where guessing fails, a random value keeps the expected time linear. */
        random = random * 1664525 + 1013904223;
        float pivot = failures % 2 == 1
                          ? items->spheres[begin + ((uint64_t)random * count >> 32)][axis]
                          : interpolated_pivot(middle - begin, end - middle, low, high);
        if (pivot <= low)
            pivot = nextafterf(low, high);
        const uint32_t border = span_partition(items, begin, end, axis, pivot);
        if (border <= middle) {
            begin = border;
            low = pivot;
        } else {
            end = border;
            high = pivot == nextafterf(low, high) ? low : pivot;
        }
        failures += end - begin > count - count / 4;
    }
}
