/* For each input, a bar for each back end, with a line across the range of its rounds. */
#include "cli/bench/svg.h"
#include "cli/bench/writers.h"

#include <math.h>

enum { BARS_LEFT = 88, LONGEST_BAR = 570, ROW = 26, BAR = 18, PANEL_HEAD = 26, PANEL_GAP = 20 };

/* The most threads that have a core each, if any count does. */
static size_t shown_threads(const Series *series) {
    size_t index = series->thread_count - 1;
    while (index > 0 && series_at(series, 0, index)->oversubscribed)
        index--;
    return index;
}

static double rate_at(const Result *result, double seconds) {
    return result->mrays_per_second * result->seconds.median / seconds;
}

static void draw_bar(FILE *file, const Result *result, double top, double scale, bool is_first) {
    const double middle = top + BAR / 2.0;
    const double slowest = BARS_LEFT + scale * rate_at(result, result->seconds.most);
    const double fastest = BARS_LEFT + scale * rate_at(result, result->seconds.least);
    svg_text(file, BARS_LEFT - 8, middle + 4, "end", "%s", result->backend);
    svg_box(file, BARS_LEFT, top, scale * result->mrays_per_second, BAR,
            svg_backend_color(result->backend));
    svg_line(file, slowest, middle, fastest, middle, "range");
    if (result->over_scalar > 0 && !is_first)
        svg_text(file, fastest + 8, middle + 4, "", "%.1f Mray/s, %.1f\u00d7 scalar",
                 result->mrays_per_second, result->over_scalar);
    else
        svg_text(file, fastest + 8, middle + 4, "", "%.1f Mray/s", result->mrays_per_second);
}

static double panel_height(const Series *series) {
    return PANEL_HEAD + ROW * (double)series->backend_count + PANEL_GAP;
}

static void draw_panel(FILE *file, const Series *series, double top) {
    const size_t t = shown_threads(series);
    const Result *first = series_at(series, 0, t);
    svg_input_name(file, SVG_MARGIN, top + 14, 500, series->input);
    svg_text(file, SVG_WIDTH - SVG_MARGIN, top + 14, "note end",
             "%u\u00d7%u, %u samples, %d thread%s%s", series->width, series->height,
             series->samples, first->threads, first->threads == 1 ? "" : "s",
             first->oversubscribed ? ", oversubscribed" : "");
    svg_line(file, SVG_MARGIN, top - 4, SVG_WIDTH - SVG_MARGIN, top - 4, "grid");

    double highest = 1e-9;
    for (size_t b = 0; b < series->backend_count; b++) {
        const Result *result = series_at(series, b, t);
        highest = fmax(highest, rate_at(result, result->seconds.least));
    }
    for (size_t b = 0; b < series->backend_count; b++)
        draw_bar(file, series_at(series, b, t), top + PANEL_HEAD + ROW * (double)b,
                 LONGEST_BAR / highest, b == 0);
}

spherule_status write_backends_chart(FILE *file, const Report *report, spherule_error *error) {
    (void)error;
    const double height = panel_height(&report->series[0]);
    svg_begin(file, SVG_HEADER + height * (double)report->series_count, "Speed by back end",
              &report->host);
    for (size_t i = 0; i < report->series_count; i++)
        draw_panel(file, &report->series[i], SVG_HEADER + height * (double)i);
    svg_end(file);
    return SPHERULE_OK;
}
