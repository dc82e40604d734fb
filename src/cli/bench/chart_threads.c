/* For each input, every back end's speed-up against the thread count, beside the ideal line. The
 * axes are linear: logarithmic ones would make poor scaling look good. */
#include "cli/bench/svg.h"
#include "cli/bench/writers.h"

#include <math.h>

enum { MOST_COLUMNS = 3, LEGEND = 22, PANEL_HEIGHT = 300, TICK_ROOM = 26 };

typedef struct Plot {
    double left, top, width, height;
    double fewest, most; /* threads */
    double highest;      /* speed-up */
} Plot;

static double x_of(const Plot *plot, double threads) {
    if (plot->most == plot->fewest)
        return plot->left + plot->width / 2;
    return plot->left + plot->width * (threads - plot->fewest) / (plot->most - plot->fewest);
}

static double y_of(const Plot *plot, double speedup) {
    return plot->top + plot->height * (1 - speedup / plot->highest);
}

static Plot fit_plot(const Series *series, double left, double top, double width) {
    Plot plot = {.left = left + 40,
                 .top = top + 32,
                 .width = width - 62,
                 .height = PANEL_HEIGHT - 84,
                 .fewest = series_at(series, 0, 0)->threads,
                 .most = series_at(series, 0, series->thread_count - 1)->threads};
    plot.highest = plot.most / plot.fewest;
    for (size_t i = 0; i < series_size(series); i++)
        plot.highest = fmax(plot.highest, series->results[i].over_fewest);
    plot.highest *= 1.05;
    return plot;
}

static void shade_oversubscribed(FILE *file, const Plot *plot, int cores) {
    if (plot->most <= cores)
        return;
    const double from = cores < plot->fewest ? plot->left : x_of(plot, cores);
    const double to = plot->left + plot->width;
    svg_box(file, from, plot->top, to - from, plot->height, "#f6efe6");
    svg_text(file, to - 6, y_of(plot, 0) - 6, "note end", "oversubscribed");
}

static void draw_axes(FILE *file, const Plot *plot, const Series *series) {
    const double right = plot->left + plot->width, bottom = y_of(plot, 0);
    const double step = exp2(ceil(log2(plot->highest / 6)));
    for (int tick = 0; tick * step <= plot->highest; tick++) {
        const double y = y_of(plot, tick * step);
        svg_line(file, plot->left, y, right, y, tick ? "grid" : "axis");
        svg_text(file, plot->left - 8, y + 4, "note end", "%g\u00d7", tick * step);
    }
    double labelled = INFINITY;
    for (size_t t = series->thread_count; t-- > 0;) {
        const int threads = series_at(series, 0, t)->threads;
        const double x = x_of(plot, threads);
        svg_line(file, x, bottom, x, bottom + 4, "axis");
        if (labelled - x >= TICK_ROOM && (t == 0 || x - plot->left >= TICK_ROOM)) {
            svg_text(file, x, bottom + 17, "note middle", "%d", threads);
            labelled = x;
        }
    }
    svg_text(file, plot->left + plot->width / 2, bottom + 34, "note middle", "threads");
}

static void draw_backend(FILE *file, const Plot *plot, const Result *results, size_t count) {
    const char *color = svg_backend_color(results[0].backend);
    fprintf(file, "<polyline fill=\"none\" stroke=\"%s\" stroke-width=\"2\" points=\"", color);
    for (size_t t = 0; t < count; t++)
        fprintf(file, "%s%.1f,%.1f", t ? " " : "", x_of(plot, results[t].threads),
                y_of(plot, results[t].over_fewest));
    fputs("\"/>\n", file);
    for (size_t t = 0; t < count; t++)
        fprintf(file, "<circle cx=\"%.1f\" cy=\"%.1f\" r=\"3\" stroke=\"%s\" fill=\"%s\"/>\n",
                x_of(plot, results[t].threads), y_of(plot, results[t].over_fewest), color,
                results[t].oversubscribed ? "#ffffff" : color);
}

static void draw_panel(FILE *file, const Series *series, int cores, double left, double top,
                       double width) {
    const Plot plot = fit_plot(series, left, top, width);
    svg_input_name(file, left, top + 18, width - 20, series->input);
    shade_oversubscribed(file, &plot, cores);
    draw_axes(file, &plot, series);
    for (size_t b = 0; b < series->backend_count; b++)
        draw_backend(file, &plot, series_at(series, b, 0), series->thread_count);
    svg_line(file, x_of(&plot, plot.fewest), y_of(&plot, 1), x_of(&plot, plot.most),
             y_of(&plot, plot.most / plot.fewest), "ideal");
}

static void draw_legend(FILE *file, const Series *series) {
    const double y = SVG_HEADER + 4;
    double x = SVG_MARGIN;
    for (size_t b = 0; b < series->backend_count; b++) {
        const char *backend = series_at(series, b, 0)->backend;
        svg_box(file, x, y - 1.5, 24, 3, svg_backend_color(backend));
        svg_text(file, x + 30, y + 4, "", "%s", backend);
        x += 96;
    }
    svg_line(file, x, y, x + 24, y, "ideal");
    svg_text(file, x + 30, y + 4, "", "ideal");
}

spherule_status write_threads_chart(FILE *file, const Report *report, spherule_error *error) {
    (void)error;
    const size_t count = report->series_count;
    const size_t columns = count < MOST_COLUMNS ? count : MOST_COLUMNS;
    const size_t rows = (count + MOST_COLUMNS - 1) / MOST_COLUMNS;
    const double width = (SVG_WIDTH - 2 * SVG_MARGIN) / (double)columns;
    const int fewest = report->series[0].results[0].threads;
    char title[64];
    (void)snprintf(title, sizeof title, "Speed-up over %d thread%s", fewest,
                   fewest == 1 ? "" : "s");
    svg_begin(file, SVG_HEADER + LEGEND + PANEL_HEIGHT * (double)rows, title, &report->host);
    draw_legend(file, &report->series[0]);
    for (size_t i = 0; i < count; i++) {
        const size_t row = i / columns, column = i % columns;
        draw_panel(file, &report->series[i], report->host.cores,
                   SVG_MARGIN + width * (double)column,
                   SVG_HEADER + LEGEND + PANEL_HEIGHT * (double)row, width);
    }
    svg_end(file);
    return SPHERULE_OK;
}
