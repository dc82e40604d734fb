/* Scripts and later releases read these keys: add to them, but never rename or remove one. */
#include "base/error.h"
#include "cli/bench/writers.h"

#include <inttypes.h>
#include <jansson.h>

/* Takes both over. Jansson passes a failed allocation up as NULL, and so does this. */
static json_t *append(json_t *array, json_t *item) {
    if (json_array_append_new(array, item) == 0)
        return array;
    json_decref(array);
    return NULL;
}

static json_t *baseline_json(const Result *result) {
    if (result->verdict == NOT_COMPARED)
        return json_null();
    return json_pack("{sf sf ss}", "median_seconds", result->baseline_seconds, "change",
                     result->change, "verdict", verdict_name(result->verdict));
}

static json_t *result_json(const Result *result) {
    json_t *seconds = json_array();
    for (size_t i = 0; i < result->times.count; i++)
        seconds = append(seconds, json_real(result->times.seconds[i]));
    json_t *over_scalar = result->over_scalar > 0 ? json_real(result->over_scalar) : json_null();
    // clang-format off
    return json_pack("{ss si sb sI so sf sf sf so sf so}",
                     "backend", result->backend,
                     "threads", result->threads,
                     "oversubscribed", result->oversubscribed,
                     "rays", (json_int_t)result->rays,
                     "seconds", seconds,
                     "median_seconds", result->seconds.median,
                     "spread", result->spread,
                     "mrays_per_second", result->mrays_per_second,
                     "speedup_over_scalar", over_scalar,
                     "parallel_efficiency", result->efficiency,
                     "baseline", baseline_json(result));
    // clang-format on
}

static json_t *series_json(const Series *series) {
    json_t *results = json_array();
    for (size_t i = 0; i < series_size(series); i++)
        results = append(results, result_json(&series->results[i]));
    return json_pack("{ss sI sI sI sI so so}", "input", series->input, "width",
                     (json_int_t)series->width, "height", (json_int_t)series->height, "samples",
                     (json_int_t)series->samples, "spheres", (json_int_t)series->spheres,
                     "checksum", json_sprintf("%016" PRIx64, series->checksum), "results", results);
}

static json_t *host_json(const Host *host) {
    return json_pack("{ss si ss ss ss ss?}", "cpu", host->cpu, "cores", host->cores, "compiler",
                     host->compiler, "flags", host->flags, "omp_proc_bind", host->proc_bind,
                     "omp_places", host->places[0] ? host->places : NULL);
}

spherule_status write_json(FILE *file, const Report *report, spherule_error *error) {
    json_t *inputs = json_array();
    for (size_t i = 0; i < report->series_count; i++)
        inputs = append(inputs, series_json(&report->series[i]));
    json_t *json =
        json_pack("{si ss so ss so}", "version", 1, "spherule", spherule_version(), "machine",
                  host_json(&report->host), "options", report->options, "inputs", inputs);
    const int failed = json_dumpf(json, file, JSON_INDENT(2) | JSON_REAL_PRECISION(6));
    fputc('\n', file);
    json_decref(json);
    return failed && !ferror(file) ? FAIL_MEMORY(error, "the report") : SPHERULE_OK;
}
