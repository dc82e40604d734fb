/* What the charts share. Lengths are in pixels from the top left. */
#pragma once

#include "cli/bench/report.h"

#include <stdio.h>

enum { SVG_WIDTH = 900, SVG_MARGIN = 24, SVG_HEADER = 72 };

/* Draws the title and the machine, which take SVG_HEADER of the height. */
void svg_begin(FILE *file, double height, const char *title, const Host *host);
void svg_end(FILE *file);

/* `classes` are any of: name, note; middle, end. */
__attribute__((format(printf, 5, 6))) void svg_text(FILE *file, double x, double y,
                                                    const char *classes, const char *format, ...);

/* An input's name, which loses its start if it is wider than `room`. */
void svg_input_name(FILE *file, double x, double y, double room, const char *input);

/* `class_name` is one of: grid, axis, range, ideal. */
void svg_line(FILE *file, double x1, double y1, double x2, double y2, const char *class_name);

void svg_box(FILE *file, double x, double y, double width, double height, const char *color);

/* The same in every chart and on every machine. */
const char *svg_backend_color(const char *backend);
