/* One row for each result, under the names of the JSON keys. New columns go at the end. */
#include "base/error.h"
#include "cli/bench/writers.h"

#include <csv.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* A spreadsheet would run a field that starts like a formula. After "./" it names the same file. */
static char *name_for_spreadsheets(const char *input) {
    const bool like_formula = input[0] && strchr("=+-@ ", input[0]);
    char *name;
    return asprintf(&name, "%s%s", like_formula ? "./" : "", input) < 0 ? NULL : name;
}

static void write_field(FILE *file, const char *text) {
    fputc(',', file);
    csv_fwrite(file, text, strlen(text));
}

static void write_result(FILE *file, const Result *result) {
    fprintf(file, ",%s,%d,%s,%" PRIu64 ",%zu,%g,%g,%g,", result->backend, result->threads,
            result->oversubscribed ? "true" : "false", result->rays, result->times.count,
            result->seconds.median, result->spread, result->mrays_per_second);
    if (result->over_scalar > 0)
        fprintf(file, "%g", result->over_scalar);
    fprintf(file, ",%g,", result->efficiency);
    if (result->verdict == NOT_COMPARED)
        fputc(',', file);
    else
        fprintf(file, "%g,%s", result->change, verdict_name(result->verdict));
}

static void write_host(FILE *file, const Host *host) {
    write_field(file, host->cpu);
    fprintf(file, ",%d", host->cores);
    write_field(file, host->compiler);
    write_field(file, host->proc_bind);
}

spherule_status write_csv(FILE *file, const Report *report, spherule_error *error) {
    fputs("input,width,height,samples,spheres,backend,threads,oversubscribed,rays,repeats,"
          "median_seconds,spread,mrays_per_second,speedup_over_scalar,parallel_efficiency,"
          "change,verdict,cpu,cores,compiler,omp_proc_bind\n",
          file);
    for (size_t i = 0; i < report->series_count; i++) {
        const Series *series = &report->series[i];
        char *name = name_for_spreadsheets(series->input);
        if (!name)
            return FAIL_MEMORY(error, "the report");
        for (size_t j = 0; j < series_size(series); j++) {
            csv_fwrite(file, name, strlen(name));
            fprintf(file, ",%u,%u,%u,%" PRIu64, series->width, series->height, series->samples,
                    series->spheres);
            write_result(file, &series->results[j]);
            write_host(file, &report->host);
            fputc('\n', file);
        }
        free(name);
    }
    return SPHERULE_OK;
}
