/* OpenEXR through its C core: RGBA floats, colour multiplied by alpha, compressed without loss. */
#include "base/error.h"
#include "io/image/formats.h"

#include <openexr.h>
#include <stdlib.h>
#include <string.h>

enum { CHUNK_ROWS = 16 /* fixed by ZIP compression */, PIXEL_BYTES = 4 * sizeof(float) };

static const char *const CHANNELS[4] = {"R", "G", "B", "A"};

/* The library goes back to fill in its table of chunks, which a pipe would not allow. */
typedef struct FileImage {
    Pages bytes;
    size_t size;
    bool out_of_memory;
} FileImage;

static int64_t write_at(exr_const_context_t context, void *user, const void *data, uint64_t size,
                        uint64_t offset, exr_stream_error_func_ptr_t report) {
    (void)context, (void)report;
    FileImage *file = user;
    if (!pages_reserve(&file->bytes, offset + size)) {
        file->out_of_memory = true;
        return -1;
    }
    memcpy((char *)file->bytes.data + offset, data, size);
    if (offset + size > file->size)
        file->size = offset + size;
    return (int64_t)size;
}

/* The default handler prints. */
static void ignore_message(exr_const_context_t context, exr_result_t code, const char *message) {
    (void)context, (void)code, (void)message;
}

static exr_result_t write_header(exr_context_t context, const spherule_film *film) {
    int part;
    exr_result_t result = exr_add_part(context, NULL, EXR_STORAGE_SCANLINE, &part);
    if (result == EXR_ERR_SUCCESS)
        result = exr_initialize_required_attr_simple(context, part, (int32_t)film->width,
                                                     (int32_t)film->height, EXR_COMPRESSION_ZIP);
    for (int channel = 0; channel < 4 && result == EXR_ERR_SUCCESS; channel++)
        result = exr_add_channel(context, part, CHANNELS[channel], EXR_PIXEL_FLOAT,
                                 EXR_PERCEPTUALLY_LOGARITHMIC, 1, 1);
    return result == EXR_ERR_SUCCESS ? exr_write_header(context) : result;
}

static void point_channels_at(exr_encode_pipeline_t *encoder, const float *rgba) {
    for (int i = 0; i < encoder->channel_count; i++) {
        exr_coding_channel_info_t *channel = &encoder->channels[i]; /* sorted by name */
        for (int place = 0; place < 4; place++)
            if (strcmp(channel->channel_name, CHANNELS[place]) == 0)
                channel->encode_from_ptr = (const uint8_t *)(rgba + place);
        channel->user_pixel_stride = PIXEL_BYTES;
        channel->user_line_stride = PIXEL_BYTES * channel->width;
    }
}

static exr_result_t leave_for_later(exr_encode_pipeline_t *encoder) {
    (void)encoder;
    return EXR_ERR_SUCCESS;
}

/* Leaves the chunk in the encoder, since chunks must be written in order. */
static exr_result_t compress_chunk(exr_context_t context, const spherule_film *film, uint32_t top,
                                   exr_encode_pipeline_t *encoder) {
    exr_chunk_info_t chunk;
    exr_result_t result = exr_write_scanline_chunk_info(context, 0, (int)top, &chunk);
    if (result == EXR_ERR_SUCCESS)
        result = exr_encoding_initialize(context, 0, &chunk, encoder);
    if (result != EXR_ERR_SUCCESS)
        return result;
    float *rgba = malloc((size_t)film->width * CHUNK_ROWS * PIXEL_BYTES);
    if (!rgba)
        return EXR_ERR_OUT_OF_MEMORY;
    for (uint32_t row = 0; row < (uint32_t)chunk.height; row += TILE_SIDE)
        film_read_band(film, (top + row) / TILE_SIDE, rgba + (size_t)row * film->width * 4);

    point_channels_at(encoder, rgba);
    result = exr_encoding_choose_default_routines(context, 0, encoder);
    encoder->yield_until_ready_fn = encoder->write_fn = leave_for_later;
    if (result == EXR_ERR_SUCCESS)
        result = exr_encoding_run(context, 0, encoder);
    free(rgba);
    return result;
}

static exr_result_t write_chunks(exr_context_t context, const spherule_film *film, int threads) {
    exr_result_t result = EXR_ERR_SUCCESS;
#pragma omp parallel for ordered schedule(dynamic) num_threads(threads)
    for (uint32_t top = 0; top < film->height; top += CHUNK_ROWS) {
        exr_encode_pipeline_t encoder = EXR_ENCODE_PIPELINE_INITIALIZER;
        const exr_result_t compressed = compress_chunk(context, film, top, &encoder);
#pragma omp ordered
        if (result == EXR_ERR_SUCCESS)
            result = compressed != EXR_ERR_SUCCESS
                         ? compressed
                         : exr_write_scanline_chunk(context, 0, (int)top, encoder.compressed_buffer,
                                                    encoder.compressed_bytes);
        (void)exr_encoding_destroy(context, &encoder);
    }
    return result;
}

static exr_result_t encode(const spherule_film *film, FileImage *file, int threads) {
    exr_context_initializer_t setup = EXR_DEFAULT_CONTEXT_INITIALIZER;
    setup.user_data = file;
    setup.write_fn = write_at;
    setup.error_handler_fn = ignore_message;
    setup.zip_level = 1;
    exr_context_t context;
    exr_result_t result = exr_start_write(&context, "picture", EXR_WRITE_FILE_DIRECTLY, &setup);
    if (result != EXR_ERR_SUCCESS)
        return result;
    result = write_header(context, film);
    if (result == EXR_ERR_SUCCESS)
        result = write_chunks(context, film, threads);
    const exr_result_t finished = exr_finish(&context);
    return result == EXR_ERR_SUCCESS ? finished : result;
}

spherule_status write_exr(const spherule_film *film, FILE *stream, int threads,
                          spherule_error *error) {
    FileImage file = {0};
    const exr_result_t result = encode(film, &file, threads);
    if (result == EXR_ERR_SUCCESS)
        (void)fwrite(file.bytes.data, 1, file.size, stream);
    pages_free(&file.bytes);
    if (result == EXR_ERR_OUT_OF_MEMORY || file.out_of_memory)
        return FAIL_MEMORY(error, "the picture");
    if (result != EXR_ERR_SUCCESS)
        return FAIL(error, SPHERULE_IO_ERROR, "OpenEXR: %s", exr_get_default_error_message(result));
    return SPHERULE_OK;
}
