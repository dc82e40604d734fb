/* Google Benchmark for C. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct BenchState BenchState;
typedef void (*BenchFunction)(BenchState *state, const void *argument);

/* The name is copied. `argument` must last until bench_run returns. */
void bench_register(const char *name, BenchFunction function, const void *argument);

/* Reads Google Benchmark's flags, runs what they select, and returns the exit status. */
int bench_run(int argc, char **argv);

/* The clock runs from the first call until one returns false. */
bool bench_keep_running(BenchState *state);

/* Reports the rays of all iterations, as a rate in wall time. */
void bench_report_rays(BenchState *state, uint64_t rays);

void bench_fail(BenchState *state, const char *message);

#ifdef __cplusplus
}
#endif
