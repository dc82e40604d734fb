/* What `spherule bench` measured, and the figures that follow from it. */
#pragma once

#include "cli/bench/host.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { MAX_REPEATS = 100 };

/* Of one picture, in seconds, in the order of the rounds. */
typedef struct Times {
    size_t count;
    double seconds[MAX_REPEATS];
} Times;

typedef struct Summary {
    double median, least, most;
} Summary;

typedef enum Verdict { NOT_COMPARED, WITHIN_NOISE, FASTER, SLOWER } Verdict;

/* One back end on one thread count. */
typedef struct Result {
    const char *backend;
    int threads;
    bool oversubscribed;
    uint64_t rays;
    Times times;

    /* Filled by series_summarize. */
    Summary seconds;
    double spread; /* half the range, as a share of the median */
    double mrays_per_second;
    double over_scalar; /* on as many threads; 0 if scalar did not run */
    double over_fewest; /* the speed-up over this back end on the fewest threads */
    double efficiency;  /* that, as a share of the ideal */

    /* Filled by baseline_compare. */
    Verdict verdict;
    double baseline_seconds, change; /* the change in time, as a share of the baseline's */
} Result;

/* One input's results: for each back end, slowest first, every thread count in rising order. */
typedef struct Series {
    char *input; /* made printable */
    uint32_t width, height, samples;
    uint64_t spheres, checksum;
    size_t backend_count, thread_count;
    Result *results;
} Series;

typedef struct Report {
    Host host;
    char *options; /* those that changed the scenes, but for their size and samples */
    size_t series_count;
    Series *series;
} Report;

static inline size_t series_size(const Series *series) {
    return series->backend_count * series->thread_count;
}

static inline Result *series_at(const Series *series, size_t backend, size_t threads) {
    return &series->results[backend * series->thread_count + threads];
}

/* There must be at least one time. */
Summary times_summary(const Times *times);

void series_summarize(Series *series);

/* As the JSON and CSV files spell it; NULL for NOT_COMPARED. */
const char *verdict_name(Verdict verdict);

void report_free(Report *report);
