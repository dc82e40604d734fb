/* The forms of a report. A failed write shows in the stream's error flag. */
#pragma once

#include "cli/bench/report.h"
#include "spherule.h"

#include <stdio.h>

typedef spherule_status (*ReportWriter)(FILE *file, const Report *report, spherule_error *error);

spherule_status write_json(FILE *file, const Report *report, spherule_error *error);
spherule_status write_csv(FILE *file, const Report *report, spherule_error *error);
spherule_status write_markdown(FILE *file, const Report *report, spherule_error *error);
spherule_status write_backends_chart(FILE *file, const Report *report, spherule_error *error);
spherule_status write_threads_chart(FILE *file, const Report *report, spherule_error *error);

/* For a terminal, which gets each series as soon as it is measured. */
void print_heading(FILE *file, const Report *report);
void print_series(FILE *file, const Series *series);
