#include "render/tile_order.h"

/* Each two bits of the step choose a quadrant, and turn the smaller curve inside it. */
static Pixel hilbert_point(uint32_t step) {
    uint32_t x = 0, y = 0;
    for (uint32_t side = 1; side < TILE_SIDE; side *= 2, step /= 4) {
        const uint32_t right = (step >> 1) & 1, lower = (step ^ right) & 1;
        if (!lower) {
            const uint32_t old_x = x;
            x = right ? side - 1 - y : y;
            y = right ? side - 1 - old_x : old_x;
        }
        x += side * right;
        y += side * lower;
    }
    return (Pixel){(uint16_t)x, (uint16_t)y};
}

void tile_order_init(TileOrder *order, uint32_t width, uint32_t height) {
    *order = (TileOrder){.width = width, .height = height};
    for (uint32_t step = 0; step < TILE_PIXELS; step++) {
        const Pixel pixel = hilbert_point(step);
        if (pixel.x < width && pixel.y < height)
            order->pixels[order->count++] = pixel;
    }
}
