/* From the text of an option to the JSON value of its scene key. */
#pragma once

#include <jansson.h>
#include <stdbool.h>

typedef struct ValueKind {
    const char *expected; /* completes "expected ..." */
    /* Gives a new reference, or NULL if the text is not of this kind. */
    json_t *(*parse)(const char *text);
} ValueKind;

extern const ValueKind value_true, value_false, value_integer, value_real, value_text, value_width,
    value_height, value_range, value_view, value_color, value_keyed_color, value_keyed_radius,
    value_condition;
