/* A progress bar with the time left, which shows only on a terminal. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

typedef struct Progress {
    bool hidden;
    double deadline;               /* on clock_seconds, if the work will be cut off; else 0 */
    double first_time, first_done; /* of the first report: resumed work does not count as speed */
    double drawn_time;
} Progress;

/* `done` runs from 0 to 1. `label` follows the bar. */
void progress_show(Progress *progress, double done, const char *label);

void progress_hide(void);

/* As "0.25 s", "4:05" or "2:04:05". */
void format_duration(double seconds, char *text, size_t size);
