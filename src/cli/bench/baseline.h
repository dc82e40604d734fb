/* Comparing with the JSON report of an earlier run. */
#pragma once

#include "cli/bench/report.h"
#include "spherule.h"

#include <jansson.h>

/* Gives a new reference. Refuses a file that is no such report. */
spherule_status baseline_load(const char *path, json_t **baseline, spherule_error *error);

const char *baseline_cpu(const json_t *baseline);

/* A change exceeds the noise when the two ranges of times do not overlap, and the slower median is
 * more than `tolerance` above the faster. */
Verdict judge_change(Summary before, Summary after, double tolerance);

/* Judges each result that the baseline has too, of the same picture under the same options. */
void baseline_compare(const json_t *baseline, const char *options, double tolerance,
                      Series *series);
