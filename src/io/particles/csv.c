/* Delimited text: commas, semicolons, tabs or spaces, with or without a header. */
#include "io/particles/csv_records.h"
#include "io/particles/decimal_mark.h"
#include "io/particles/format.h"
#include "io/particles/number.h"
#include "io/particles/standard_names.h"

#define NO_POSITION SIZE_MAX

enum { MAX_PREAMBLE_LINES = 1000 };

/* Where the table begins if the file has this delimiter. Titles and remarks may come before. */
typedef struct TableStart {
    enum { START_NONE, START_LONE_HEADER, START_DATA, START_HEADER } kind; /* the last is best */
    char delimiter;
    size_t line;
} TableStart;

typedef struct Csv {
    CsvRecords records;
    DecimalMark mark;
} Csv;

static bool is_remark(const Record *record) {
    return span_starts_with(record_field(record, 0), "#");
}

static bool is_number(Span field) {
    double value;
    return number_parse(field, decimal_mark_of(field), &value);
}

/* Without a header, the position is the first three numbers that stand together. */
static size_t find_position(const Record *record) {
    for (size_t i = 0, run = 0; i < record->count; i++) {
        run = is_number(record_field(record, i)) ? run + 1 : 0;
        if (run == 3)
            return i - 2;
    }
    return NO_POSITION;
}

static bool names_axes(const Record *record) {
    unsigned axes = 0;
    for (size_t i = 0; i < record->count; i++)
        axes |= 1U << (standard_axis(record_field(record, i)) + 1);
    return axes >> 1 == 7;
}

static bool has_number(const Record *record) {
    for (size_t i = 0; i < record->count; i++)
        if (is_number(record_field(record, i)))
            return true;
    return false;
}

/* The header is the last record before the data that names x, y and z. Failing that, it is the
 * record just before the data, if that has the same width: its names then make the error. */
static TableStart find_start(CsvRecords *records, const Source *source, char delimiter) {
    Source preview = source_preview(source);
    const Record *record = &records->record;
    TableStart header = {START_NONE, delimiter, 0};
    size_t width_before = 0, line_before = 0;
    csv_records_start(records, delimiter);
    while (preview.line <= MAX_PREAMBLE_LINES &&
           csv_records_next(records, &preview, NULL) == SPHERULE_OK && record->count > 0) {
        if (names_axes(record)) {
            header = (TableStart){START_LONE_HEADER, delimiter, preview.line};
        } else if (is_remark(record)) {
            continue;
        } else if (header.kind == START_LONE_HEADER) {
            if (record->count >= 3 && has_number(record))
                return (TableStart){START_HEADER, delimiter, header.line};
        } else if (find_position(record) != NO_POSITION) {
            return (TableStart){START_DATA, delimiter,
                                width_before == record->count ? line_before : preview.line};
        }
        width_before = record->count;
        line_before = preview.line;
    }
    return header;
}

/* Leaves the table's first record in `records`. */
static spherule_status go_to_start(CsvRecords *records, Source *source, spherule_error *error) {
    TableStart best = {START_NONE, ',', 0};
    for (const char *delimiter = "\t;, "; *delimiter; delimiter++) {
        const TableStart start = find_start(records, source, *delimiter);
        if (start.kind > best.kind)
            best = start;
    }
    csv_records_start(records, best.delimiter);
    do
        TRY(csv_records_next(records, source, error));
    while (source->line < best.line && records->record.count > 0);
    return SPHERULE_OK;
}

static spherule_status declare_header(const Record *record, Frame *frame, char delimiter,
                                      spherule_error *error) {
    for (size_t i = 0; i < record->count; i++) {
        Span name = record_field(record, i);
        /* numpy.savetxt puts a # before its header. */
        if (i == 0 && is_remark(record)) {
            name = span_trim(span_from(name, 1));
            if (name.size == 0 && delimiter == ' ')
                continue;
        }
        TRY(frame_add_column(frame, name, FIELD_ANY, error));
    }
    return frame_start_rows(frame, error);
}

static spherule_status declare_unnamed(const Record *record, Frame *frame, size_t position,
                                       spherule_error *error) {
    for (size_t i = 0; i < record->count; i++) {
        const Span name = span_slice(span_of("xyz"), i - position, 1);
        TRY(frame_add_column(frame, name, FIELD_ANY, error));
    }
    return frame_start_rows(frame, error);
}

/* Remarks and a spreadsheet's total are no particles. A first value such as #ff8000 is no remark.
 */
static bool is_particle(const CsvRecords *records, const Frame *frame) {
    const Record *record = &records->record;
    const Span first = record_field(record, 0);
    if (is_remark(record))
        return record->count == frame->table.column_count && !frame->fields[0].is_position &&
               records->delimiter != ' ';
    return first.size == 0 || !is_letter(first.data[0]) ||
           !(span_is_one_of(first, "total total: totals sum") || span_is(first, "grand total"));
}

static spherule_status put_row(Csv *csv, Frame *frame, size_t line, spherule_error *error) {
    const Record *record = &csv->records.record;
    const size_t width = frame->table.column_count;
    size_t count = record->count;
    while (count > width && record_field(record, count - 1).size == 0)
        count--;
    if (count != width)
        return FAIL_INPUT(error, "the table has %zu columns, but this row has %zu", width, count);
    TRY(frame_open_row(frame, error));
    for (size_t i = 0; i < width; i++) {
        if (!frame_keeps(frame, i))
            continue;
        const Span field = record_field(record, i);
        if (frame->fields[i].kind == FIELD_DOUBLE)
            TRY(decimal_mark_observe(&csv->mark, field, line, error));
        TRY(frame_put(frame, i, field, decimal_mark_of(field), error));
    }
    frame_close_row(frame);
    return SPHERULE_OK;
}

static spherule_status read_csv(void *state, Source *source, Frame *frame, bool *found,
                                spherule_error *error) {
    Csv *csv = state;
    CsvRecords *records = &csv->records;
    Record *record = &records->record;
    if (frame->index == 0)
        TRY(go_to_start(records, source, error));
    *found = record->count > 0;
    if (!*found)
        return SPHERULE_OK;

    const size_t position = find_position(record);
    if (position == NO_POSITION || names_axes(record)) {
        /* A delimiter at the end of the header opens no column. */
        while (record_field(record, record->count - 1).size == 0)
            record->count--;
        TRY(declare_header(record, frame, records->delimiter, error));
        TRY(csv_records_next(records, source, error));
    } else {
        TRY(declare_unnamed(record, frame, position, error));
    }
    while (record->count > 0) {
        if (is_particle(records, frame))
            TRY(put_row(csv, frame, source->line, error));
        TRY(csv_records_next(records, source, error));
    }
    /* Semicolons are used because the comma is the decimal mark. */
    if (records->delimiter == ';')
        return SPHERULE_OK;
    return decimal_mark_confirm(&csv->mark, source, error);
}

static void release_csv(void *state) { csv_records_free(&((Csv *)state)->records); }

const Format CSV_FORMAT = {"csv", "tsv tab txt dat", NULL, sizeof(Csv), read_csv, release_csv};
