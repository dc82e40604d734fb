#include "accel/split.h"

enum { BINS = 16, MIN_SAMPLES = 32, MAX_SAMPLES_PER_SPLIT = 1024, SPHERES_PER_SAMPLE = 16 };

/* A sample's estimate must be this far below the median split's cost to be believed. */
static const float CLEAR_GAIN = 0.75f;

int longest_axis(const Span *span) {
    const Quad size = span->values.high - span->values.low;
    int axis = 0;
    for (int other = 1; other < 4; other++)
        axis = size[other] > size[axis] ? other : axis;
    return axis;
}

/* A sphere that is large for its span would swell every box above it. It belongs with its like. */
static bool split_by_size(const Span *span, Split *split) {
    const Quad size = span->values.high - span->values.low;
    const float largest = span->values.high[SPHERE_RADIUS];
    *split = (Split){SPHERE_RADIUS, largest / 3};
    return span->values.low[SPHERE_RADIUS] < largest / 4 && size[longest_axis(span)] < 4 * largest;
}

typedef struct Bin {
    Box box;
    uint32_t count;
} Bin;

static Bin bin_union(Bin a, Bin b) { return (Bin){box_union(a.box, b.box), a.count + b.count}; }

/* The surface area heuristic. */
static float bin_cost(Bin bin) {
    return bin.count ? half_area(bin.box.high - bin.box.low) * ((float)bin.count * 0x1p-10f) : 0;
}

/* The cost of splitting after each bin but the last. Returns the bin that holds the median. */
static int sweep(const Bin bins[BINS], uint32_t samples, float costs[BINS - 1]) {
    Bin above = bins[BINS - 1];
    for (int i = BINS - 2; i >= 0; i--) {
        costs[i] = bin_cost(above);
        above = bin_union(above, bins[i]);
    }
    Bin below = {empty_box(), 0};
    int median = 0;
    for (int i = 0; i < BINS - 1; i++) {
        below = bin_union(below, bins[i]);
        costs[i] += bin_cost(below);
        median += 2 * below.count < samples;
    }
    return median;
}

static void fill_bins(const Items *items, const Span *span, uint32_t samples, Bin bins[3][BINS]) {
    for (int axis = 0; axis < 3; axis++)
        for (int i = 0; i < BINS; i++)
            bins[axis][i] = (Bin){empty_box(), 0};
    const Quad size = span->values.high - span->values.low;
    const Quad bins_per_unit = (BINS - 0.01f) / quad_max(size, 1e-30f - (Quad){0});
    for (uint32_t n = 0; n < samples; n++) {
        /* Golden-ratio steps fall in line with no period of the input, such as a crystal's. */
        const uint64_t place = (uint64_t)(n * 0x9e3779b9u) * (span->end - span->begin) >> 32;
        const Quad sphere = items->spheres[span->begin + place];
        const Quad position = (sphere - span->values.low) * bins_per_unit;
        for (int axis = 0; axis < 3; axis++) {
            Bin *bin = &bins[axis][(int)position[axis]];
            *bin = bin_union(*bin, (Bin){sphere_box(sphere), 1});
        }
    }
}

static bool split_by_area(const Items *items, const Span *span, Split *split) {
    uint32_t samples = (span->end - span->begin) / SPHERES_PER_SAMPLE;
    if (samples < MIN_SAMPLES)
        return false;
    samples = samples < MAX_SAMPLES_PER_SPLIT ? samples : MAX_SAMPLES_PER_SPLIT;
    Bin bins[3][BINS];
    fill_bins(items, span, samples, bins);

    const Quad size = span->values.high - span->values.low;
    const int median_axis = longest_axis(span);
    float best_cost = __builtin_inff(), median_cost = 0;
    for (int axis = 0; axis < 3; axis++) {
        float costs[BINS - 1];
        const int median = sweep(bins[axis], samples, costs);
        if (axis == median_axis) {
            /* The true median lies within its bin: assume the worse of the bin's two borders. */
            const float before = costs[median > 0 ? median - 1 : 0];
            const float after = costs[median < BINS - 1 ? median : BINS - 2];
            median_cost = before > after ? before : after;
        }
        for (int i = 0; i < BINS - 1; i++) {
            if (costs[i] < best_cost) {
                best_cost = costs[i];
                *split = (Split){axis, span->values.low[axis] + size[axis] * (float)(i + 1) / BINS};
            }
        }
    }
    return best_cost < CLEAR_GAIN * median_cost && split->pivot > span->values.low[split->axis];
}

bool find_exception(const Items *items, const Span *span, Split *split) {
    return split_by_size(span, split) || split_by_area(items, span, split);
}
