/* Painting on a bitmap. Whatever falls outside it is dropped. */
#pragma once

#include "io/image/bitmap.h"

/* 8-bit levels, already encoded. */
typedef struct Paint {
    uint8_t level[3];
} Paint;

typedef struct Box {
    int left, top, width, height;
} Box;

typedef struct Canvas {
    Bitmap bitmap;
    Paint ink; /* for text and lines */
    bool out_of_memory;
} Canvas;

static inline Box box_grow(Box box, int margin) {
    return (Box){box.left - margin, box.top - margin, box.width + 2 * margin,
                 box.height + 2 * margin};
}

void canvas_blend(Canvas *canvas, int x, int y, Paint paint, double opacity);

/* Corners with a radius are antialiased. */
void canvas_fill(Canvas *canvas, Box box, double radius, Paint paint, double opacity);

/* Chooses black or white ink for what the box holds, and lays a card there if neither would be
 * easy to read. */
void canvas_prepare(Canvas *canvas, Box box, double radius);
