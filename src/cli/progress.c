#include "cli/progress.h"

#include "base/clock.h"
#include "cli/messages.h"

#include <math.h>
#include <stdio.h>

enum { BAR_WIDTH = 24 };
static const double REDRAW_SECONDS = 0.1;

void format_duration(double seconds, char *text, size_t size) {
    const long whole = lround(fmin(seconds, 1e9));
    if (whole >= 3600)
        (void)snprintf(text, size, "%ld:%02ld:%02ld", whole / 3600, whole / 60 % 60, whole % 60);
    else if (whole >= 60)
        (void)snprintf(text, size, "%ld:%02ld", whole / 60, whole % 60);
    else
        (void)snprintf(text, size, "%.*f s", seconds < 10 ? 2 : 0, seconds);
}

static void format_time_left(const Progress *progress, double now, double done, char *text,
                             size_t size) {
    double left = (now - progress->first_time) * (1 - done) / (done - progress->first_done);
    if (progress->deadline > 0)
        left = fmin(left, fmax(progress->deadline - now, 0));
    if (left < 59)
        (void)snprintf(text, size, "%.0f s", ceil(left));
    else
        format_duration(left, text, size);
}

void progress_show(Progress *progress, double done, const char *label) {
    const double now = clock_seconds();
    if (progress->hidden || now - progress->drawn_time < REDRAW_SECONDS)
        return;
    if (progress->first_time == 0) {
        progress->first_time = now;
        progress->first_done = done;
    }
    progress->drawn_time = now;
    char bar[BAR_WIDTH + 1] = "", left[32] = "?", line[128];
    for (int i = 0; i < BAR_WIDTH; i++)
        bar[i] = i + 0.5 < done * BAR_WIDTH ? '#' : '-';
    if (done > progress->first_done)
        format_time_left(progress, now, done, left, sizeof left);
    (void)snprintf(line, sizeof line, "[%s] %3.0f%%  %s left  %s", bar, floor(100 * done), left,
                   label);
    message_status(line);
}

void progress_hide(void) { message_status(""); }
