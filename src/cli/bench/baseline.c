#include "cli/bench/baseline.h"

#include "base/error.h"

#include <errno.h>
#include <string.h>

/* Only what a comparison needs is read: later releases may add keys. */
typedef struct OldSeries {
    const char *input;
    json_int_t width, height, samples, spheres;
    json_t *results;
} OldSeries;

typedef struct OldResult {
    const char *backend;
    int threads;
    Times times;
} OldResult;

static spherule_status read_series(json_t *json, OldSeries *old, spherule_error *error) {
    json_error_t fault;
    if (json_unpack_ex(json, &fault, 0, "{ss sI sI sI sI so}", "input", &old->input, "width",
                       &old->width, "height", &old->height, "samples", &old->samples, "spheres",
                       &old->spheres, "results", &old->results) != 0)
        return FAIL(error, SPHERULE_BAD_INPUT, "%s", fault.text);
    if (!json_is_array(old->results))
        return FAIL(error, SPHERULE_BAD_INPUT, "results: expected a list");
    return SPHERULE_OK;
}

static spherule_status read_result(json_t *json, OldResult *old, spherule_error *error) {
    json_error_t fault;
    json_t *seconds;
    if (json_unpack_ex(json, &fault, 0, "{ss si so}", "backend", &old->backend, "threads",
                       &old->threads, "seconds", &seconds) != 0)
        return FAIL(error, SPHERULE_BAD_INPUT, "%s", fault.text);
    old->times.count = json_array_size(seconds);
    bool valid = old->times.count >= 1 && old->times.count <= MAX_REPEATS;
    for (size_t i = 0; valid && i < old->times.count; i++) {
        old->times.seconds[i] = json_number_value(json_array_get(seconds, i));
        valid = old->times.seconds[i] >= 1e-12 && old->times.seconds[i] <= 1e12;
    }
    if (!valid)
        return FAIL(error, SPHERULE_BAD_INPUT, "seconds: expected from 1 to %d times above 0",
                    MAX_REPEATS);
    return SPHERULE_OK;
}

static spherule_status check_series(json_t *json, spherule_error *error) {
    OldSeries series;
    TRY(read_series(json, &series, error));
    for (size_t i = 0; i < json_array_size(series.results); i++) {
        OldResult result;
        if (read_result(json_array_get(series.results, i), &result, error) != SPHERULE_OK) {
            error_prefix(error, "results[%zu]", i);
            return SPHERULE_BAD_INPUT;
        }
    }
    return SPHERULE_OK;
}

static spherule_status check_report(json_t *json, spherule_error *error) {
    const char *cpu, *options;
    json_t *inputs;
    if (json_unpack(json, "{s{ss} ss so}", "machine", "cpu", &cpu, "options", &options, "inputs",
                    &inputs) != 0 ||
        !json_is_array(inputs))
        return FAIL(error, SPHERULE_BAD_INPUT, "is not a bench.json that this command wrote");
    for (size_t i = 0; i < json_array_size(inputs); i++) {
        if (check_series(json_array_get(inputs, i), error) != SPHERULE_OK) {
            error_prefix(error, "inputs[%zu]", i);
            return SPHERULE_BAD_INPUT;
        }
    }
    return SPHERULE_OK;
}

/* Jansson would refuse a byte-order mark. No JSON text starts with its first byte. */
static void skip_byte_order_mark(FILE *file) {
    const int first = fgetc(file);
    if (first != 0xef || fgetc(file) != 0xbb || fgetc(file) != 0xbf)
        (void)ungetc(first, file);
}

static spherule_status parse(const char *path, json_t **json, spherule_error *error) {
    FILE *file = fopen(path, "rb");
    if (!file)
        return FAIL(error, SPHERULE_IO_ERROR, "cannot open: %s", strerror(errno));
    skip_byte_order_mark(file);
    json_error_t fault;
    *json = json_loadf(file, 0, &fault);
    spherule_status status = SPHERULE_OK;
    if (ferror(file))
        status = FAIL(error, SPHERULE_IO_ERROR, "cannot read: %s", strerror(errno));
    else if (!*json)
        status = FAIL(error, SPHERULE_BAD_INPUT, "line %d: expected the JSON of bench.json: %s",
                      fault.line, fault.text);
    (void)fclose(file);
    return status;
}

spherule_status baseline_load(const char *path, json_t **baseline, spherule_error *error) {
    *baseline = NULL;
    spherule_status status = parse(path, baseline, error);
    if (status == SPHERULE_OK)
        status = check_report(*baseline, error);
    if (status != SPHERULE_OK) {
        error_prefix(error, "%s", path);
        json_decref(*baseline);
        *baseline = NULL;
    }
    return status;
}

const char *baseline_cpu(const json_t *baseline) {
    return json_string_value(json_object_get(json_object_get(baseline, "machine"), "cpu"));
}

static bool is_clearly_slower(Summary slow, Summary fast, double tolerance) {
    return slow.least > fast.most && slow.median > fast.median * (1 + tolerance);
}

Verdict judge_change(Summary before, Summary after, double tolerance) {
    if (is_clearly_slower(after, before, tolerance))
        return SLOWER;
    return is_clearly_slower(before, after, tolerance) ? FASTER : WITHIN_NOISE;
}

static void compare_result(const json_t *old_results, double tolerance, Result *result) {
    for (size_t i = 0; i < json_array_size(old_results); i++) {
        OldResult old;
        if (read_result(json_array_get(old_results, i), &old, NULL) == SPHERULE_OK &&
            strcmp(old.backend, result->backend) == 0 && old.threads == result->threads) {
            const Summary before = times_summary(&old.times);
            result->verdict = judge_change(before, result->seconds, tolerance);
            result->baseline_seconds = before.median;
            result->change = result->seconds.median / before.median - 1;
            return;
        }
    }
}

static bool is_same_picture(const OldSeries *old, const Series *series) {
    return strcmp(old->input, series->input) == 0 && old->width == series->width &&
           old->height == series->height && old->samples == series->samples &&
           old->spheres == (json_int_t)series->spheres;
}

void baseline_compare(const json_t *baseline, const char *options, double tolerance,
                      Series *series) {
    if (strcmp(json_string_value(json_object_get(baseline, "options")), options) != 0)
        return;
    const json_t *inputs = json_object_get(baseline, "inputs");
    for (size_t i = 0; i < json_array_size(inputs); i++) {
        OldSeries old;
        if (read_series(json_array_get(inputs, i), &old, NULL) == SPHERULE_OK &&
            is_same_picture(&old, series))
            for (size_t j = 0; j < series_size(series); j++)
                compare_result(old.results, tolerance, &series->results[j]);
    }
}
