#include "cli/bench/report.h"

#include <stdlib.h>
#include <string.h>

static int compare_doubles(const void *first, const void *second) {
    const double a = *(const double *)first, b = *(const double *)second;
    return (a > b) - (a < b);
}

Summary times_summary(const Times *times) {
    Times sorted = *times;
    const double *value = sorted.seconds;
    const size_t last = sorted.count - 1;
    qsort(sorted.seconds, sorted.count, sizeof(double), compare_doubles);
    return (Summary){(value[last / 2] + value[(last + 1) / 2]) / 2, value[0], value[last]};
}

/* Round by round, so that the machine's drift from one round to the next cancels. */
static double speed_over(const Result *result, const Result *other) {
    Times ratios = other->times;
    for (size_t round = 0; round < ratios.count; round++)
        ratios.seconds[round] /= result->times.seconds[round];
    return times_summary(&ratios).median;
}

void series_summarize(Series *series) {
    const bool has_scalar = strcmp(series->results[0].backend, "scalar") == 0;
    for (size_t b = 0; b < series->backend_count; b++) {
        for (size_t t = 0; t < series->thread_count; t++) {
            Result *result = series_at(series, b, t);
            const Result *fewest = series_at(series, b, 0);
            const Summary seconds = times_summary(&result->times);
            result->seconds = seconds;
            result->spread = (seconds.most - seconds.least) / 2 / seconds.median;
            result->mrays_per_second = (double)result->rays / seconds.median / 1e6;
            result->over_scalar = has_scalar ? speed_over(result, series_at(series, 0, t)) : 0;
            result->over_fewest = speed_over(result, fewest);
            result->efficiency = result->over_fewest * fewest->threads / result->threads;
        }
    }
}

const char *verdict_name(Verdict verdict) {
    static const char *const names[] = {
        [WITHIN_NOISE] = "same", [FASTER] = "faster", [SLOWER] = "slower"};
    return names[verdict];
}

void report_free(Report *report) {
    for (size_t i = 0; i < report->series_count; i++) {
        free(report->series[i].input);
        free(report->series[i].results);
    }
    free(report->series);
    free(report->options);
}
