#include "cli/bench/svg.h"

#include "cli/bench/escape.h"

#include <stdarg.h>
#include <string.h>

static const char style[] =
    "text{font-family:'DejaVu Sans',Verdana,Arial,sans-serif;font-size:12px;fill:#1f2933}"
    ".title{font-size:18px;font-weight:bold}.name{font-size:13px;font-weight:bold}"
    ".note{font-size:11px;fill:#66707a}.middle{text-anchor:middle}.end{text-anchor:end}"
    ".grid{stroke:#e4e7eb}.axis{stroke:#66707a}.range{stroke:#1f2933}"
    ".ideal{stroke:#1f2933;stroke-dasharray:5 4}";

void svg_begin(FILE *file, double height, const char *title, const Host *host) {
    fprintf(file,
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%.0f\" "
            "viewBox=\"0 0 %d %.0f\">\n<title>%s</title>\n<style>%s</style>\n",
            SVG_WIDTH, height, SVG_WIDTH, height, title, style);
    svg_box(file, 0, 0, SVG_WIDTH, height, "#ffffff");
    svg_text(file, SVG_MARGIN, 32, "title", "%s", title);
    svg_text(file, SVG_MARGIN, 52, "note", "%s, %d core%s; %s; OpenMP binding: %s", host->cpu,
             host->cores, host->cores == 1 ? "" : "s", host->compiler, host->proc_bind);
}

void svg_end(FILE *file) { fputs("</svg>\n", file); }

void svg_text(FILE *file, double x, double y, const char *classes, const char *format, ...) {
    char text[1024];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    fprintf(file, "<text x=\"%.1f\" y=\"%.1f\" class=\"%s\">", x, y, classes);
    write_xml_text(file, text);
    fputs("</text>\n", file);
}

void svg_input_name(FILE *file, double x, double y, double room, const char *input) {
    const double character_width = 9;
    const char *start = strchr(input, '\0');
    for (int left = (int)(room / character_width); left > 0 && start > input;)
        left -= (*--start & 0xc0) != 0x80; /* bytes that continue a character take no room */
    svg_text(file, x, y, "name", "%s%s", start > input ? "\u2026" : "", start);
}

void svg_line(FILE *file, double x1, double y1, double x2, double y2, const char *class_name) {
    fprintf(file, "<line x1=\"%.1f\" y1=\"%.1f\" x2=\"%.1f\" y2=\"%.1f\" class=\"%s\"/>\n", x1, y1,
            x2, y2, class_name);
}

void svg_box(FILE *file, double x, double y, double width, double height, const char *color) {
    fprintf(file, "<rect x=\"%.1f\" y=\"%.1f\" width=\"%.1f\" height=\"%.1f\" fill=\"%s\"/>\n", x,
            y, width, height, color);
}

const char *svg_backend_color(const char *backend) {
    static const char *const colors[][2] = {
        {"scalar", "#8b95a1"}, {"sse4", "#e69f00"}, {"avx2", "#2f7fc1"}, {"avx512", "#009e73"}};
    for (size_t i = 0; i < sizeof colors / sizeof *colors; i++)
        if (strcmp(backend, colors[i][0]) == 0)
            return colors[i][1];
    return "#cc79a7";
}
