/* XYZ, and extended XYZ, whose comment line declares the columns. */
#include "io/particles/format.h"
#include "io/particles/number.h"
#include "io/particles/text_rows.h"

/* The length of the quoted or bracketed text at the start, or 0 if it is neither or never ends. */
static size_t enclosed_size(Span text) {
    const char open = text.data[0];
    const int close = open == '[' ? ']' : open == '{' ? '}' : open;
    if (open != '"' && open != '\'' && close == open)
        return 0;
    for (size_t i = 1, depth = 1; i < text.size; i += text.data[i] == '\\' ? 2 : 1) {
        if (text.data[i] == close && --depth == 0)
            return i + 1;
        depth += text.data[i] == open && open != close;
    }
    return 0;
}

typedef struct Comment {
    Span rest;
    bool unbalanced; /* a quote or bracket never ends: the rest is prose, taken word by word */
} Comment;

/* Takes a key or a value. */
static Span take_item(Comment *comment) {
    const Span text = span_trim_start(comment->rest);
    if (text.size > 0 && !comment->unbalanced && strchr("\"'[{", text.data[0])) {
        const size_t size = enclosed_size(text);
        comment->unbalanced = size == 0;
        comment->rest = span_from(text, size);
        if (size > 0)
            return span_slice(text, 1, size - 2);
    }
    size_t size = 0;
    while (size < text.size && !is_blank(text.data[size]) && text.data[size] != '=')
        size++;
    comment->rest = span_from(text, size);
    return span_slice(text, 0, size);
}

/* The value of Properties. Its `data` is NULL in plain XYZ. */
static Span find_properties(Span line) {
    for (Comment comment = {.rest = line}; comment.rest.size > 0;) {
        const Span key = take_item(&comment);
        comment.rest = span_trim_start(comment.rest);
        if (!span_starts_with(comment.rest, "="))
            continue;
        comment.rest = span_from(comment.rest, 1);
        const Span value = take_item(&comment);
        if (span_is(key, "Properties") && memchr(value.data, ':', value.size))
            return value;
    }
    return (Span){0};
}

static spherule_status declare_properties(Frame *frame, Span properties, spherule_error *error) {
    for (Span rest = properties; rest.size > 0;) {
        const Span triple = rest;
        Span name = span_take_until(&rest, ':');
        const Span type = span_take_until(&rest, ':');
        uint64_t width;
        if (!span_is_one_of(type, "S I R L") ||
            !number_parse_count(span_take_until(&rest, ':'), &width) || width == 0)
            return FAIL_INPUT(error,
                              "Properties needs name:type:width, with a type of S, I, R or "
                              "L, at %s",
                              span_quote(triple).text);
        if (name.size == 1 && name.data[0] == 'Z' && span_is(type, "I"))
            name = span_of("atomic_number");
        TRY(frame_add_vector(frame, name, width,
                             span_is_one_of(type, "S L") ? FIELD_TEXT : FIELD_DOUBLE, error));
    }
    return SPHERULE_OK;
}

static spherule_status read_xyz(void *state, Source *source, Frame *frame, bool *found,
                                spherule_error *error) {
    (void)state;
    Span line;
    TRY(source_filled_line(source, &line, error));
    *found = line.data != NULL;
    if (!*found)
        return SPHERULE_OK;
    TextRows rows = {.count_line = source->line};
    Span rest = line;
    double value;
    /* A remark may follow the count, but a number may not: that is a row too many. */
    if (!number_parse_count(span_take_word(&rest), &rows.count) ||
        number_parse(span_take_word(&rest), '.', &value))
        return FAIL_INPUT(error, "expected the number of atoms, not %s", span_quote(line).text);

    TRY(source_line(source, &line, error));
    if (!line.data)
        return FAIL_INPUT(error, "the file ends before the comment line");
    const Span properties = find_properties(line);
    TRY(declare_properties(frame, properties.data ? properties : span_of("species:S:1:pos:R:3"),
                           error));
    rows.field_count = frame->table.column_count;
    rows.more_fields = !properties.data;
    return text_rows_read(source, frame, &rows, error);
}

const Format XYZ_FORMAT = {"xyz", "extxyz exyz", NULL, 0, read_xyz, NULL};
