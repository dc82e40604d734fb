/* Checkpoint files. The format is in docs/checkpoint-format.md. */
#include "base/atomic_file.h"
#include "base/error.h"
#include "base/little_endian.h"
#include "render/band_record.h"

#include <errno.h>
#include <stdlib.h>
#include <xxhash.h>

static const char MAGIC[] = "SPHERULE CKPT\r\n\x1a";

enum {
    FORMAT_VERSION = 1,
    MAGIC_BYTES = sizeof MAGIC - 1,
    HEADER_BYTES = MAGIC_BYTES + 4 + 4 + 8 * FINGERPRINT_PARTS,
    CHECKSUM_BYTES = 8
};

/* A file of blocks. Each is followed by its checksum, which is seeded with the one before. */
typedef struct BlockFile {
    FILE *stream;
    uint8_t *block; /* room for the header or any band */
    uint64_t checksum;
} BlockFile;

static uint8_t *allocate_block(const spherule_film *film) {
    return malloc(HEADER_BYTES + band_record_size(film, 0));
}

/* A failed write shows when the file is committed. */
static void write_block(BlockFile *file, size_t size) {
    file->checksum = XXH3_64bits_withSeed(file->block, size, file->checksum);
    uint8_t checksum[CHECKSUM_BYTES], *cursor = checksum;
    put_u64(&cursor, file->checksum);
    (void)fwrite(file->block, 1, size, file->stream);
    (void)fwrite(checksum, 1, sizeof checksum, file->stream);
}

static void write_header(BlockFile *file, const spherule_world *world) {
    memcpy(file->block, MAGIC, MAGIC_BYTES);
    uint8_t *cursor = file->block + MAGIC_BYTES;
    put_u32(&cursor, FORMAT_VERSION);
    put_u32(&cursor, RENDERER_REVISION);
    const Fingerprint fingerprint = fingerprint_world(world);
    for (int part = 0; part < FINGERPRINT_PARTS; part++)
        put_u64(&cursor, fingerprint.part[part]);
    write_block(file, HEADER_BYTES);
}

spherule_status spherule_checkpoint_save(const spherule_world *world, const spherule_film *film,
                                         const char *path, spherule_error *error) {
    const Fingerprint settings = fingerprint_settings(world);
    TRY(fingerprint_match(&film->fingerprint, &settings, "film", error));
    AtomicFile output;
    TRY(atomic_file_open(&output, path, error));
    BlockFile file = {.stream = output.stream, .block = allocate_block(film)};
    if (!file.block) {
        atomic_file_abandon(&output);
        return FAIL_MEMORY(error, "the checkpoint");
    }
    write_header(&file, world);
    for (uint32_t band = 0; band < film->bands && !ferror(file.stream); band++) {
        band_record_write(film, band, file.block);
        write_block(&file, band_record_size(film, band));
    }
    free(file.block);
    return atomic_file_commit(&output, true, error);
}

static spherule_status damaged(const char *how, spherule_error *error) {
    return FAIL(error, SPHERULE_BAD_INPUT, "the checkpoint is damaged: %s", how);
}

static spherule_status unreadable(spherule_error *error) {
    return FAIL(error, SPHERULE_IO_ERROR, "cannot read: %s", strerror(errno));
}

static spherule_status read_bytes(BlockFile *file, uint8_t *bytes, size_t size,
                                  spherule_error *error) {
    if (fread(bytes, 1, size, file->stream) == size)
        return SPHERULE_OK;
    return ferror(file->stream) ? unreadable(error) : damaged("it is cut short", error);
}

/* Reads the rest of a block whose first `start` bytes are in place, and checks it. */
static spherule_status read_block(BlockFile *file, size_t start, size_t size,
                                  spherule_error *error) {
    uint8_t checksum[CHECKSUM_BYTES];
    TRY(read_bytes(file, file->block + start, size - start, error));
    TRY(read_bytes(file, checksum, sizeof checksum, error));
    file->checksum = XXH3_64bits_withSeed(file->block, size, file->checksum);
    const uint8_t *cursor = checksum;
    return get_u64(&cursor) == file->checksum ? SPHERULE_OK : damaged("a checksum is wrong", error);
}

static spherule_status read_header(BlockFile *file, const spherule_world *world,
                                   spherule_error *error) {
    const size_t got = fread(file->block, 1, MAGIC_BYTES, file->stream);
    if (ferror(file->stream))
        return unreadable(error);
    if (got == 0)
        return FAIL(error, SPHERULE_BAD_INPUT, "not a Spherule checkpoint: the file is empty");
    if (memcmp(file->block, MAGIC, got) != 0)
        return FAIL(error, SPHERULE_BAD_INPUT, "not a Spherule checkpoint, or a damaged one");
    TRY(read_block(file, got, HEADER_BYTES, error));

    const uint8_t *cursor = file->block + MAGIC_BYTES;
    const uint32_t version = get_u32(&cursor);
    if (version != FORMAT_VERSION)
        return FAIL(error, SPHERULE_UNSUPPORTED,
                    "the checkpoint has format version %u, and this release reads only version %d",
                    version, FORMAT_VERSION);
    (void)get_u32(&cursor); /* every revision's samples are fair, so any may be continued */
    Fingerprint held;
    for (int part = 0; part < FINGERPRINT_PARTS; part++)
        held.part[part] = get_u64(&cursor);
    const Fingerprint wanted = fingerprint_world(world);
    return fingerprint_match(&held, &wanted, "checkpoint", error);
}

static spherule_status read_film(BlockFile *file, const spherule_world *world, spherule_film *film,
                                 spherule_error *error) {
    if (!file->block)
        return FAIL_MEMORY(error, "the checkpoint");
    TRY(read_header(file, world, error));
    for (uint32_t band = 0; band < film->bands; band++) {
        TRY(read_block(file, 0, band_record_size(film, band), error));
        if (!band_record_read(film, band, file->block))
            return damaged("it holds an impossible sample count", error);
    }
    if (fgetc(file->stream) != EOF)
        return damaged("it goes on past its end", error);

    spherule_film_info info = {.size = sizeof info};
    spherule_film_get_info(film, &info);
    if (info.max_samples > film->samples)
        return FAIL(error, SPHERULE_BAD_INPUT,
                    "the checkpoint already holds %u samples in a pixel, more than the %u that "
                    "image.samples asks for",
                    info.max_samples, film->samples);
    return SPHERULE_OK;
}

static spherule_status open_and_read(const char *path, const spherule_world *world,
                                     spherule_film *film, spherule_error *error) {
    BlockFile file = {.stream = fopen(path, "rbe")};
    if (!file.stream)
        return unreadable(error);
    file.block = allocate_block(film);
    const spherule_status status = read_film(&file, world, film, error);
    free(file.block);
    (void)fclose(file.stream);
    return status;
}

spherule_status spherule_checkpoint_load(const spherule_world *world, const char *path,
                                         spherule_film **film, spherule_error *error) {
    TRY(spherule_film_create(world, film, error));
    const spherule_status status = open_and_read(path, world, *film, error);
    if (status != SPHERULE_OK) {
        error_prefix(error, "%s", path);
        spherule_film_destroy(*film);
        *film = NULL;
    }
    return status;
}
