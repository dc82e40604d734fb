#include "io/particles/csv_start.h"

#include "io/particles/decimal_mark.h"
#include "io/particles/number.h"
#include "io/particles/standard_names.h"

enum { MAX_PREAMBLE_LINES = 1000 };

/* Where the table begins if the file has this delimiter. Titles and remarks may come before. */
typedef struct TableStart {
    enum { START_NONE, START_LONE_HEADER, START_DATA, START_HEADER } kind; /* the last is best */
    char delimiter;
    size_t line;
} TableStart;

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
    return CSV_HEADER;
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
        } else if (csv_is_remark(record)) {
            continue;
        } else if (header.kind == START_LONE_HEADER) {
            if (record->count >= 3 && has_number(record))
                return (TableStart){START_HEADER, delimiter, header.line};
        } else if (find_position(record) != CSV_HEADER) {
            return (TableStart){START_DATA, delimiter,
                                width_before == record->count ? line_before : preview.line};
        }
        width_before = record->count;
        line_before = preview.line;
    }
    return header;
}

spherule_status csv_go_to_start(CsvRecords *records, Source *source, size_t *position,
                                spherule_error *error) {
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
    *position = names_axes(&records->record) ? CSV_HEADER : find_position(&records->record);
    return SPHERULE_OK;
}
