/* The report for people: on a terminal, and in Markdown. */
#include "cli/bench/escape.h"
#include "cli/bench/writers.h"

#include <inttypes.h>
#include <string.h>

enum { BACKEND, THREADS, MEDIAN, SPREAD, RATE, OVER_SCALAR, EFFICIENCY, NOTES, COLUMNS };

typedef struct Cells {
    char text[COLUMNS][64];
} Cells;

static const Cells heads = {
    {"back end", "threads", "median ms", "spread", "Mray/s", "over scalar", "efficiency", "notes"}};

typedef struct Style {
    TextWriter write_text;
    const char *bullet, *heading, *heading_end;
    void (*write_row)(FILE *file, const Cells *cells);
    const char *rule;
} Style;

#define SET_CELL(column, ...) (void)snprintf(cells.text[column], sizeof *cells.text, __VA_ARGS__)

static Cells cells_of(const Result *result) {
    static const char *const verdicts[] = {
        [WITHIN_NOISE] = "within noise", [FASTER] = "faster", [SLOWER] = "SLOWER"};
    Cells cells = {{[SPREAD] = "-", [OVER_SCALAR] = "-"}};
    SET_CELL(BACKEND, "%s", result->backend);
    SET_CELL(THREADS, "%d", result->threads);
    SET_CELL(MEDIAN, "%.2f", 1000 * result->seconds.median);
    if (result->times.count > 1)
        SET_CELL(SPREAD, "%.1f%%", 100 * result->spread);
    SET_CELL(RATE, "%.1f", result->mrays_per_second);
    if (result->over_scalar > 0)
        SET_CELL(OVER_SCALAR, "%.2fx", result->over_scalar);
    SET_CELL(EFFICIENCY, "%.0f%%", 100 * result->efficiency);
    const char *crowded = result->oversubscribed ? "oversubscribed" : "";
    if (result->verdict == NOT_COMPARED)
        SET_CELL(NOTES, "%s", crowded);
    else
        SET_CELL(NOTES, "%s%s%s (time %+.1f%%)", crowded, *crowded ? "; " : "",
                 verdicts[result->verdict], 100 * result->change);
    return cells;
}

static void write_plain_row(FILE *file, const Cells *cells) {
    fprintf(file, "  %-8s", cells->text[BACKEND]);
    for (int column = THREADS; column < NOTES; column++)
        fprintf(file, "  %*s", (int)strlen(heads.text[column]) + 1, cells->text[column]);
    fprintf(file, "%s%s\n", cells->text[NOTES][0] ? "  " : "", cells->text[NOTES]);
}

static void write_markdown_row(FILE *file, const Cells *cells) {
    for (int column = 0; column < COLUMNS; column++)
        fprintf(file, "| %s ", cells->text[column]);
    fputs("|\n", file);
}

static const Style plain = {write_plain_text, "", "", ": ", write_plain_row, ""};
static const Style markdown = {write_markdown_text,
                               "- ",
                               "## ",
                               "\n\n",
                               write_markdown_row,
                               "| --- | --: | --: | --: | --: | --: | --: | --- |\n"};

static void write_heading(FILE *file, const Report *report, const Style *style) {
    const Host *host = &report->host;
    fprintf(file, "%sCPU: ", style->bullet);
    style->write_text(file, host->cpu);
    fprintf(file, ", %d core%s\n%sBuild: Spherule %s, %s, ", host->cores,
            host->cores == 1 ? "" : "s", style->bullet, spherule_version(), host->compiler);
    style->write_text(file, host->flags);
    fprintf(file, "\n%sOpenMP binding: %s, places: ", style->bullet, host->proc_bind);
    style->write_text(file, host->places[0] ? host->places : "not set");
    if (report->options[0]) {
        fprintf(file, "\n%sOptions: ", style->bullet);
        style->write_text(file, report->options);
    }
    fputc('\n', file);
}

static void write_series(FILE *file, const Series *series, const Style *style) {
    fprintf(file, "\n%s", style->heading);
    style->write_text(file, series->input);
    fprintf(file, "%s%" PRIu64 " spheres, %ux%u, samples %u, repeats %zu, the same bits in all\n\n",
            style->heading_end, series->spheres, series->width, series->height, series->samples,
            series->results[0].times.count);
    style->write_row(file, &heads);
    fputs(style->rule, file);
    for (size_t i = 0; i < series_size(series); i++) {
        const Cells cells = cells_of(&series->results[i]);
        style->write_row(file, &cells);
    }
}

void print_heading(FILE *file, const Report *report) { write_heading(file, report, &plain); }

void print_series(FILE *file, const Series *series) { write_series(file, series, &plain); }

spherule_status write_markdown(FILE *file, const Report *report, spherule_error *error) {
    (void)error;
    fputs("# Spherule benchmark\n\n", file);
    write_heading(file, report, &markdown);
    fputs(
        "\nTimes are of tracing alone. Spread is half their range over their median. The speed-up "
        "over scalar\nis on as many threads, and efficiency is against the back end's fewest "
        "threads.\n\n![By back end](backends.svg)\n\n![By threads](threads.svg)\n",
        file);
    for (size_t i = 0; i < report->series_count; i++)
        write_series(file, &report->series[i], &markdown);
    return SPHERULE_OK;
}
