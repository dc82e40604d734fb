#include "render/pacing.h"

#include "render/tile_order.h"

#define PASS_SECONDS 1.0
#define SLOW_BATCH_SECONDS 0.1
#define QUICK_SECONDS_BEFORE_GROWTH 1.0

enum {
    COHERENT_SAMPLES = 16, /* of one pixel: they fill the widest vector */
    MAX_BATCH_PATHS = 4 * FULL_BATCH_PATHS,
    MIN_SPANS_PER_THREAD = 16,
    SPANS_PER_THREAD = 128 /* enough that the wait for a pass's last span is under 1% */
};

uint32_t pacing_pass_goal(uint32_t held, uint32_t limit, uint64_t pixels, double seconds_per_path) {
    const double affordable = PASS_SECONDS / (seconds_per_path * (double)pixels);
    if (affordable >= limit - held)
        return limit;
    uint32_t goal = held + (uint32_t)affordable;
    /* A slow scene shows a whole picture early, at 1 and 4 samples, and then keeps its rays
     * coherent however long a pass takes. */
    if (goal >= COHERENT_SAMPLES)
        goal -= goal % COHERENT_SAMPLES;
    else
        goal = goal >= 4 ? 4 : 1;
    if (goal <= held)
        goal = held < 4 ? 4 : (held / COHERENT_SAMPLES + 1) * COHERENT_SAMPLES;
    return goal < limit ? goal : limit;
}

uint32_t pacing_span_tiles(uint64_t tiles, uint32_t samples, int threads) {
    const uint64_t share = tiles / (uint64_t)threads;
    const uint64_t full_batch = FULL_BATCH_PATHS / TILE_PIXELS / samples;
    /* A full batch is worth more than a fine balance, but not worth idle threads. */
    uint64_t span =
        full_batch < share / MIN_SPANS_PER_THREAD ? full_batch : share / MIN_SPANS_PER_THREAD;
    if (span < share / SPANS_PER_THREAD)
        span = share / SPANS_PER_THREAD;
    return span > 0 ? (uint32_t)span : 1;
}

BatchBudget batch_budget_start(void) { return (BatchBudget){.paths = MAX_BATCH_PATHS}; }

/* Shrinks at once and grows slowly: a few batches of sky say nothing about the next. */
void batch_budget_record(BatchBudget *budget, uint32_t paths, double seconds) {
    budget->quick_seconds += seconds;
    if (seconds > SLOW_BATCH_SECONDS) {
        const double affordable = paths * SLOW_BATCH_SECONDS / seconds;
        while (budget->paths > affordable && budget->paths > TILE_PIXELS)
            budget->paths /= 2;
        budget->quick_seconds = 0;
    } else if (budget->quick_seconds > QUICK_SECONDS_BEFORE_GROWTH &&
               budget->paths < MAX_BATCH_PATHS) {
        budget->paths *= 2;
        budget->quick_seconds = 0;
    }
}
