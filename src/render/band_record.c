#include "render/band_record.h"

#include "base/error.h"
#include "base/little_endian.h"

enum { TILE_BYTES = 12, SUM_BYTES = 32, EARLY_MEAN_BYTES = 16 };

size_t band_record_size(const spherule_film *film, uint32_t band) {
    const size_t pixel_bytes = SUM_BYTES + (film->early_means.data ? EARLY_MEAN_BYTES : 0);
    return (size_t)film->tiles_across * TILE_BYTES +
           (size_t)film->width * film_band_height(film, band) * pixel_bytes;
}

void band_record_write(const spherule_film *film, uint32_t band, uint8_t *record) {
    const Tile *tiles = film_tile(film, band, 0).tile;
    for (uint32_t column = 0; column < film->tiles_across; column++) {
        put_u32(&record, tiles[column].samples);
        put_u32(&record, tiles[column].early_samples);
        put_f32(&record, tiles[column].noise);
    }
    for (uint32_t y = 0; y < film_band_height(film, band); y++) {
        for (uint32_t x = 0; x < film->width; x++) {
            const TileView view = film_tile(film, band, x / TILE_SIDE);
            const uint8_t place = view.order->place[y][x % TILE_SIDE];
            for (int channel = 0; channel < 4; channel++)
                put_f64(&record, view.sums[place].value[channel]);
            for (int channel = 0; view.early_means && channel < 4; channel++)
                put_f32(&record, view.early_means[place].value[channel]);
        }
    }
}

static Tile get_tile(const uint8_t **record) {
    Tile tile;
    tile.samples = get_u32(record);
    tile.early_samples = get_u32(record);
    tile.noise = get_f32(record);
    return tile;
}

static bool tiles_are_possible(const uint8_t *record, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        const Tile tile = get_tile(&record);
        if (tile.samples > MAX_SAMPLES || tile.early_samples > tile.samples || !(tile.noise >= 0))
            return false;
    }
    return true;
}

bool band_record_read(spherule_film *film, uint32_t band, const uint8_t *record) {
    if (!tiles_are_possible(record, film->tiles_across))
        return false;
    for (uint32_t column = 0; column < film->tiles_across; column++)
        *film_tile(film, band, column).tile = get_tile(&record);
    for (uint32_t y = 0; y < film_band_height(film, band); y++) {
        for (uint32_t x = 0; x < film->width; x++) {
            const TileView view = film_tile(film, band, x / TILE_SIDE);
            const uint8_t place = view.order->place[y][x % TILE_SIDE];
            for (int channel = 0; channel < 4; channel++)
                view.sums[place].value[channel] = get_f64(&record);
            for (int channel = 0; view.early_means && channel < 4; channel++)
                view.early_means[place].value[channel] = get_f32(&record);
        }
    }
    return true;
}

size_t spherule_film_rows_size(const spherule_film *film, uint32_t first_row, uint32_t row_count) {
    BandRange bands;
    if (film_find_bands(film, first_row, row_count, &bands, NULL) != SPHERULE_OK)
        return 0;
    size_t size = 0;
    for (uint32_t band = bands.first; band < bands.end; band++)
        size += band_record_size(film, band);
    return size;
}

spherule_status spherule_film_export_rows(const spherule_film *film, uint32_t first_row,
                                          uint32_t row_count, void *buffer, spherule_error *error) {
    BandRange bands;
    TRY(film_find_bands(film, first_row, row_count, &bands, error));
    uint8_t *record = buffer;
    for (uint32_t band = bands.first; band < bands.end; band++) {
        band_record_write(film, band, record);
        record += band_record_size(film, band);
    }
    return SPHERULE_OK;
}

spherule_status spherule_film_import_rows(spherule_film *film, uint32_t first_row,
                                          uint32_t row_count, const void *buffer,
                                          spherule_error *error) {
    BandRange bands;
    TRY(film_find_bands(film, first_row, row_count, &bands, error));
    const uint8_t *record = buffer;
    for (uint32_t band = bands.first; band < bands.end; band++) {
        if (!band_record_read(film, band, record))
            return FAIL(error, SPHERULE_BAD_INPUT,
                        "row %u: the buffer does not hold exported rows of this picture",
                        band * TILE_SIDE);
        record += band_record_size(film, band);
    }
    return SPHERULE_OK;
}
