/* Which back ends and thread counts to time, and how often. */
#pragma once

#include "cli/arguments.h"

enum { MAX_BACKENDS = 8, MAX_THREAD_COUNTS = 256 };

typedef struct Plan {
    size_t backend_count, thread_count;
    const char *backends[MAX_BACKENDS]; /* slowest first */
    int threads[MAX_THREAD_COUNTS];     /* rising */
    int repeats;                        /* 0: as many as there is time for */
    double tolerance;                   /* the share by which a time may differ from a baseline's */
    bool quiet;
} Plan;

/* With no --threads: the powers of two below `default_threads`, and then that. */
spherule_status plan_read(const Arguments *arguments, int default_threads, Plan *plan,
                          spherule_error *error);
