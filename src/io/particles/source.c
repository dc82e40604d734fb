#include "io/particles/source.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum { BUFFER_SIZE = SOURCE_HISTORY + MAX_LINE_SIZE + SOURCE_CHUNK };

static size_t buffered(const Source *source) { return (size_t)(source->end - source->cursor); }

static spherule_status fail_reading(spherule_error *error) {
    return FAIL(error, SPHERULE_IO_ERROR, "cannot read: %s", strerror(errno));
}

/* Reads one more chunk. At most MAX_LINE_SIZE bytes may be waiting. */
static spherule_status refill(Source *source, spherule_error *error) {
    const Span history = source_before(source, (Span){source->cursor, 0});
    const size_t kept = history.size + buffered(source);
    memmove(source->buffer, history.data, kept);
    source->cursor = source->buffer + history.size;
    source->end = source->buffer + kept;

    const int size = gzread(source->file, source->buffer + kept, SOURCE_CHUNK);
    int code;
    (void)gzerror(source->file, &code);
    if (code == Z_ERRNO)
        return fail_reading(error);
    if (size < 0 || (code != Z_OK && code != Z_BUF_ERROR))
        return code == Z_MEM_ERROR ? FAIL_MEMORY(error, "decompressing")
                                   : FAIL_INPUT(error, "the gzip data is damaged");
    source->end += size;
    source->end_offset += (uint64_t)size;
    source->drained = size < SOURCE_CHUNK;
    source->gzip_cut = code == Z_BUF_ERROR;
    return SPHERULE_OK;
}

static spherule_status refuse_foreign_encoding(Span start, spherule_error *error) {
    static const struct {
        const char *signature, *problem;
    } FOREIGN[] = {{"\xff\xfe", "is UTF-16 text: save it as UTF-8"},
                   {"\xfe\xff", "is UTF-16 text: save it as UTF-8"},
                   {"BZh91AY", "is compressed with bzip2: unpack it, or use gzip"},
                   {"\3757zXZ", "is compressed with xz: unpack it, or use gzip"},
                   {"\x28\xb5\x2f\xfd", "is compressed with zstd: unpack it, or use gzip"},
                   {"PK\3\4", "is a zip archive, as .npz and .xlsx are: save one table from it"}};
    for (size_t i = 0; i < sizeof FOREIGN / sizeof *FOREIGN; i++)
        if (span_starts_with(start, FOREIGN[i].signature))
            return FAIL_INPUT(error, "the file %s", FOREIGN[i].problem);
    return SPHERULE_OK;
}

/* The first line decides: LF with or without CR before it, or CR alone. */
static char find_line_break(Span start) {
    size_t i = 0;
    while (i < start.size && start.data[i] != '\n' && start.data[i] != '\r')
        i++;
    while (i < start.size && start.data[i] == '\r')
        i++;
    return i < start.size && start.data[i] != '\n' ? '\r' : '\n';
}

spherule_status source_open(Source *source, const char *path, spherule_error *error) {
    *source = (Source){0};
    const int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return fail_reading(error);
    source->descriptor = descriptor;
    source->file = gzdopen(descriptor, "rb");
    if (!source->file)
        (void)close(descriptor);
    source->cursor = source->end = source->buffer = malloc(BUFFER_SIZE);
    if (!source->file || !source->buffer)
        return FAIL_MEMORY(error, "reading");
    /* Small enough that zlib puts a chunk straight into our buffer. */
    (void)gzbuffer(source->file, SOURCE_CHUNK / 4);
    TRY(refill(source, error));

    struct stat file;
    if (gzdirect(source->file) && fstat(descriptor, &file) == 0 && S_ISREG(file.st_mode))
        source->known_size = (uint64_t)file.st_size;
    const Span start = span_between(source->cursor, source->end);
    if (span_starts_with(start, "\xef\xbb\xbf"))
        source->cursor += 3;
    source->line_break = find_line_break(start);
    return refuse_foreign_encoding(start, error);
}

void source_close(Source *source) {
    if (source->file)
        (void)gzclose(source->file);
    free(source->buffer);
    *source = (Source){0};
}

Source source_preview(const Source *source) {
    Source preview = *source;
    const char *last_break = memrchr(source->cursor, source->line_break, buffered(source));
    if (last_break && !source->drained)
        preview.end = last_break + 1;
    preview.drained = true;
    preview.gzip_cut = false;
    return preview;
}

static spherule_status take_last_line(Source *source, Span *line, spherule_error *error) {
    source->exhausted = true;
    *line = (Span){buffered(source) > 0 ? source->cursor : NULL, buffered(source)};
    source->line += line->data != NULL;
    source->cursor = source->end;
    return source->gzip_cut ? FAIL_INPUT(error, "the gzip data is cut off") : SPHERULE_OK;
}

spherule_status source_line(Source *source, Span *line, spherule_error *error) {
    for (;;) {
        const char *found = memchr(source->cursor, source->line_break, buffered(source));
        *line = span_between(source->cursor, found ? found : source->end);
        if (line->size > MAX_LINE_SIZE) {
            source->line++;
            return FAIL_INPUT(error, "the line is longer than %d bytes", MAX_LINE_SIZE);
        }
        if (found) {
            source->cursor = found + 1;
            source->line++;
            break;
        }
        if (source->drained) {
            TRY(take_last_line(source, line, error));
            break;
        }
        TRY(refill(source, error));
    }
    while (line->size > 0 && line->data[line->size - 1] == '\r')
        line->size--;
    return SPHERULE_OK;
}

spherule_status source_filled_line(Source *source, Span *line, spherule_error *error) {
    do
        TRY(source_line(source, line, error));
    while (line->data && span_trim_start(*line).size == 0);
    return SPHERULE_OK;
}

spherule_status source_expect_line(Source *source, const char *what, Span *line,
                                   spherule_error *error) {
    TRY(source_filled_line(source, line, error));
    return line->data ? SPHERULE_OK : FAIL_INPUT(error, "the file ends before %s", what);
}

Span source_before(const Source *source, Span line) {
    const Span before = span_between(source->buffer, line.data);
    return span_from(before, before.size > SOURCE_HISTORY ? before.size - SOURCE_HISTORY : 0);
}

static spherule_status fail_early_end(Source *source, uint64_t size, spherule_error *error) {
    source->exhausted = true;
    return FAIL_INPUT(error, "the file ends after %llu bytes, before the data that it announces",
                      (unsigned long long)size);
}

spherule_status source_bytes(Source *source, size_t size, const char **bytes,
                             spherule_error *error) {
    source->line = 0;
    while (buffered(source) < size) {
        if (source->drained)
            return fail_early_end(source, source->end_offset, error);
        TRY(refill(source, error));
    }
    *bytes = source->cursor;
    source->cursor += size;
    return SPHERULE_OK;
}

spherule_status source_skip_bytes(Source *source, uint64_t size, spherule_error *error) {
    source->line = 0;
    if (!source_may_hold(source, size, 1))
        return fail_early_end(source, source->known_size, error);
    if (source->known_size > 0 && size > buffered(source) + SOURCE_CHUNK)
        return source_seek(source, source_offset(source) + size, error);
    for (size_t step; size > 0; size -= step) {
        const char *bytes;
        step = size < SOURCE_CHUNK ? (size_t)size : SOURCE_CHUNK;
        TRY(source_bytes(source, step, &bytes, error));
    }
    return SPHERULE_OK;
}

uint64_t source_offset(const Source *source) { return source->end_offset - buffered(source); }

spherule_status source_seek(Source *source, uint64_t offset, spherule_error *error) {
    if (gzseek(source->file, (z_off_t)offset, SEEK_SET) < 0)
        return fail_reading(error);
    source->cursor = source->end = source->buffer;
    source->end_offset = offset;
    source->drained = source->gzip_cut = false;
    return SPHERULE_OK;
}

Span source_read_at(const Source *source, uint64_t offset, char *buffer, size_t size) {
    const ssize_t got = pread(source->descriptor, buffer, size, (off_t)offset);
    return (Span){buffer, got > 0 ? (size_t)got : 0};
}

spherule_status source_pass_lines(Source *source, size_t count, uint64_t offset,
                                  spherule_error *error) {
    const size_t line = source->line + count;
    const size_t history = offset < SOURCE_HISTORY ? (size_t)offset : SOURCE_HISTORY;
    TRY(source_seek(source, offset - history, error));
    const char *bytes;
    TRY(source_bytes(source, history, &bytes, error));
    source->line = line;
    return SPHERULE_OK;
}

bool source_may_hold(const Source *source, uint64_t count, uint64_t size) {
    /* A file that a simulation is still writing may have outgrown its known size. */
    if (source->known_size < source->end_offset || size == 0)
        return true;
    return count <= (source->known_size - source_offset(source)) / size;
}
