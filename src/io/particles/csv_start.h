/* Finding the delimiter of a text, and the line on which its table starts. */
#pragma once

#include "io/particles/csv_records.h"

#define CSV_HEADER SIZE_MAX

static inline bool csv_is_remark(const Record *record) {
    return span_starts_with(record_field(record, 0), "#");
}

/* Leaves the table's first record in `records`. `*position` is CSV_HEADER if that is a header, and
 * else the field that holds x. */
spherule_status csv_go_to_start(CsvRecords *records, Source *source, size_t *position,
                                spherule_error *error);
