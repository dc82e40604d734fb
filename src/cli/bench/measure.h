/* Timing one input on every back end and thread count of a plan. */
#pragma once

#include "cli/bench/plan.h"
#include "cli/bench/report.h"

/* Fills a series that has only its name. Shrinks the scene's picture, but for what the arguments
 * set. Fails if any two runs differ in a bit. */
spherule_status series_measure(Series *series, spherule_scene *scene, const Plan *plan,
                               const Arguments *arguments, int cores, spherule_error *error);
