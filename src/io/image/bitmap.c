#include "io/image/bitmap.h"

#include "io/image/legend/draw.h"
#include "io/image/transfer.h"

enum { PIECE_PIXELS = 32 * TILE_SIDE };

static void encode_over_white(const TransferTable *table, const float *rgba, uint32_t count,
                              bool transparent, uint8_t *restrict bytes) {
    for (uint32_t i = 0; i < count; i++, rgba += 4, bytes += 3) {
        const float white = transparent ? 1 - rgba[3] : 0;
        for (int channel = 0; channel < 3; channel++)
            bytes[channel] = transfer_encode(table, rgba[channel] + white);
    }
}

/* Dividing by alpha before encoding keeps an edge's colour that of the sphere, with no dark rim. */
static void encode_with_alpha(const TransferTable *table, const float *rgba, uint32_t count,
                              uint8_t *restrict bytes) {
    for (uint32_t i = 0; i < count; i++, rgba += 4, bytes += 4) {
        const float alpha = rgba[3];
        for (int channel = 0; channel < 3; channel++)
            bytes[channel] = alpha > 0 ? transfer_encode(table, rgba[channel] / alpha) : 0;
        bytes[3] = (uint8_t)(alpha * 255.0 + 0.5);
    }
}

static void develop_row(const Bitmap *bitmap, const spherule_film *film, const TransferTable *table,
                        uint32_t y) {
    for (uint32_t x = 0; x < film->width; x += PIECE_PIXELS) {
        const uint32_t count = film->width - x < PIECE_PIXELS ? film->width - x : PIECE_PIXELS;
        float rgba[PIECE_PIXELS * 4];
        film_read_pixels(film, x, y, count, rgba);
        uint8_t *bytes = bitmap->pixels + ((size_t)y * film->width + x) * bitmap->channels;
        if (bitmap->channels == 4)
            encode_with_alpha(table, rgba, count, bytes);
        else
            encode_over_white(table, rgba, count, film->transparent, bytes);
    }
}

spherule_status bitmap_develop(const Bitmap *bitmap, const spherule_film *film, int threads,
                               spherule_error *error) {
    TransferTable table;
    transfer_table_init(&table, film->transfer);
#pragma omp parallel for num_threads(threads) schedule(dynamic, TILE_SIDE)
    for (uint32_t y = 0; y < film->height; y++)
        develop_row(bitmap, film, &table, y);
    return legend_draw(&film->legend, bitmap, &table, error);
}

spherule_status spherule_film_read_bytes(const spherule_film *film, uint8_t *rgb,
                                         spherule_error *error) {
    return bitmap_develop(&(Bitmap){rgb, film->width, film->height, 3}, film, 1, error);
}
