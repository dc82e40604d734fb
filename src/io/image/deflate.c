#include "io/image/deflate.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#define ZLIB_CONST
#include <zlib.h>

enum {
    PIECE_BYTES = 1 << 16,
    SLOT_BYTES = PIECE_BYTES + PIECE_BYTES / 4, /* more than deflate ever makes of a piece */
    HEADER_BYTES = 2,
    CHECKSUM_BYTES = 4
};

typedef struct Piece {
    size_t size, compressed_size; /* the latter is 0 after a failure */
    uLong checksum;
} Piece;

/* Pieces end on a byte's boundary, so that they join into one stream. */
static Piece deflate_piece(const uint8_t *data, size_t size, bool last, uint8_t *slot) {
    Piece piece = {.size = size, .checksum = adler32_z(1, data, size)};
    z_stream stream = {
        .next_in = data, .avail_in = (uInt)size, .next_out = slot, .avail_out = SLOT_BYTES};
    /* Rendered noise holds no repeats but runs, and looking for others only costs time. */
    if (deflateInit2(&stream, Z_BEST_SPEED, Z_DEFLATED, -MAX_WBITS, 8, Z_RLE) != Z_OK)
        return piece;
    const int result = deflate(&stream, last ? Z_FINISH : Z_SYNC_FLUSH);
    if (result == (last ? Z_STREAM_END : Z_OK) && stream.avail_out > 0)
        piece.compressed_size = stream.total_out;
    (void)deflateEnd(&stream);
    return piece;
}

static uint8_t *slot_of(uint8_t *output, size_t piece) {
    return output + HEADER_BYTES + piece * SLOT_BYTES;
}

/* Closes the gaps between the slots and returns the stream's size, or 0 if a piece failed. */
static size_t join_pieces(uint8_t *output, const Piece *pieces, size_t count) {
    output[0] = 0x78; /* deflate with a 32 KiB window */
    output[1] = 0x01; /* the fastest level, and the header's check bits */
    size_t size = HEADER_BYTES;
    uLong checksum = 1;
    for (size_t i = 0; i < count; i++) {
        if (pieces[i].compressed_size == 0)
            return 0;
        memmove(output + size, slot_of(output, i), pieces[i].compressed_size);
        size += pieces[i].compressed_size;
        checksum = adler32_combine(checksum, pieces[i].checksum, (z_off_t)pieces[i].size);
    }
    for (int shift = 24; shift >= 0; shift -= 8)
        output[size++] = (uint8_t)(checksum >> shift);
    return size;
}

uint8_t *deflate_in_tasks(const uint8_t *data, int size, int *compressed_size) {
    const size_t total = (size_t)size, count = (total + PIECE_BYTES - 1) / PIECE_BYTES;
    Piece *pieces = calloc(count, sizeof *pieces);
    uint8_t *output = malloc(HEADER_BYTES + count * SLOT_BYTES + CHECKSUM_BYTES);
    *compressed_size = 0;
    if (pieces && output) {
        for (size_t i = 0; i < count; i++) {
            const size_t start = i * PIECE_BYTES;
            const bool last = i + 1 == count;
#pragma omp task
            pieces[i] = deflate_piece(data + start, last ? total - start : PIECE_BYTES, last,
                                      slot_of(output, i));
        }
#pragma omp taskwait
        *compressed_size = (int)join_pieces(output, pieces, count);
    }
    free(pieces);
    if (*compressed_size > 0)
        return output;
    free(output);
    return NULL;
}
