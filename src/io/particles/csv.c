/* Delimited text: commas, semicolons, tabs or spaces, with or without a header. */
#include "io/particles/csv_start.h"
#include "io/particles/decimal_mark.h"
#include "io/particles/format.h"
#include "io/particles/number.h"

typedef struct Csv {
    CsvRecords records;
    DecimalMark mark;
} Csv;

static spherule_status declare_header(const Record *record, Frame *frame, char delimiter,
                                      spherule_error *error) {
    for (size_t i = 0; i < record->count; i++) {
        Span name = record_field(record, i);
        /* numpy.savetxt puts a # before its header. */
        if (i == 0 && csv_is_remark(record)) {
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

static bool is_total(const Record *record) {
    const Span first = record_field(record, 0);
    return first.size > 0 && is_letter(first.data[0]) &&
           (span_is_one_of(first, "total total: totals sum") || span_is(first, "grand total"));
}

/* Whether a record that starts with # could be a particle with a label such as #12. */
static bool may_be_labelled(const Record *record, const Frame *frame) {
    if (record->count != frame->table.column_count || frame->fields[0].is_position ||
        record_field(record, 0).size == 1 || is_blank(record_field(record, 0).data[1]))
        return false;
    const Span x =
        record_field(record, (size_t)(table_find(&frame->table, "x") - frame->table.columns));
    double value;
    return number_parse(x, decimal_mark_of(x), &value);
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

static spherule_status take_record(Csv *csv, Frame *frame, size_t line, spherule_error *error) {
    const Record *record = &csv->records.record;
    if (csv_is_remark(record)) {
        if (!may_be_labelled(record, frame))
            return SPHERULE_OK;
        if (record_field(record, 0).size != strlen("#rrggbb"))
            return FAIL_INPUT(
                error, "%s may be a label or start a remark: remove the #, or put a space after it",
                span_quote(record_field(record, 0)).text);
    }
    return is_total(record) ? SPHERULE_OK : put_row(csv, frame, line, error);
}

static spherule_status read_csv(void *state, Source *source, Frame *frame, bool *found,
                                spherule_error *error) {
    Csv *csv = state;
    CsvRecords *records = &csv->records;
    Record *record = &records->record;
    size_t position = CSV_HEADER;
    if (frame->index == 0)
        TRY(csv_go_to_start(records, source, &position, error));
    *found = record->count > 0;
    if (!*found)
        return SPHERULE_OK;

    if (position == CSV_HEADER) {
        /* A delimiter at the end of the header opens no column. */
        while (record_field(record, record->count - 1).size == 0)
            record->count--;
        TRY(declare_header(record, frame, records->delimiter, error));
        TRY(csv_records_next(records, source, error));
    } else {
        TRY(declare_unnamed(record, frame, position, error));
    }
    while (record->count > 0) {
        TRY(take_record(csv, frame, source->line, error));
        TRY(csv_records_next(records, source, error));
    }
    /* Semicolons are used because the comma is the decimal mark. */
    if (records->delimiter == ';')
        return SPHERULE_OK;
    return decimal_mark_confirm(&csv->mark, source, error);
}

static void release_csv(void *state) { csv_records_free(&((Csv *)state)->records); }

const Format CSV_FORMAT = {"csv", "tsv tab txt dat", NULL, sizeof(Csv), read_csv, release_csv};
