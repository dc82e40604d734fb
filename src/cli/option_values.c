#include "cli/option_values.h"

#include "cli/numbers.h"

#include <math.h>
#include <string.h>

static json_t *parse_true(const char *text) {
    (void)text;
    return json_true();
}

static json_t *parse_false(const char *text) {
    (void)text;
    return json_false();
}

static json_t *parse_number(const char *text) {
    double number;
    return parse_real(text, &number) ? json_real(number) : NULL;
}

/* Any other number is passed on too, for the scene to refuse with the range that it takes. */
static json_t *parse_whole(const char *text) {
    long long number;
    return parse_integer(text, &number) ? json_integer(number) : parse_number(text);
}

static json_t *parse_side(const char *text, int side) {
    double size[2];
    if (!parse_reals(text, "xX", size, 2) || size[side] != floor(size[side]))
        return NULL;
    return fabs(size[side]) < 0x1p53 ? json_integer((json_int_t)size[side]) : NULL;
}

static json_t *parse_width(const char *text) { return parse_side(text, 0); }

static json_t *parse_height(const char *text) { return parse_side(text, 1); }

static json_t *parse_pair(const char *text, const char *separator) {
    double pair[2];
    return parse_reals(text, separator, pair, 2) ? json_pack("[ff]", pair[0], pair[1]) : NULL;
}

static json_t *parse_range(const char *text) { return parse_pair(text, ":"); }

static json_t *parse_view(const char *text) { return parse_pair(text, ","); }

static json_t *parse_color(const char *text) {
    double rgb[3];
    if (parse_reals(text, ",", rgb, 3))
        return json_pack("[fff]", rgb[0], rgb[1], rgb[2]);
    /* The # is optional, since a shell takes it for the start of a comment. */
    if (strlen(text) == 6 && strspn(text, "0123456789abcdefABCDEF") == 6)
        return json_sprintf("#%s", text);
    return json_string(text);
}

/* "KEY=VALUE" as an object. The value holds no '=', so the key may. */
static json_t *parse_keyed(const char *text, json_t *(*parse_value)(const char *)) {
    const char *equals = strrchr(text, '=');
    if (!equals || equals == text)
        return NULL;
    return json_pack("{s%o}", text, (size_t)(equals - text), parse_value(equals + 1));
}

static json_t *parse_keyed_color(const char *text) { return parse_keyed(text, parse_color); }

static json_t *parse_keyed_radius(const char *text) {
    return strchr(text, '=') ? parse_keyed(text, parse_number) : parse_number(text);
}

static json_t *parse_condition(const char *text) { return json_pack("[s]", text); }

#define SIZE_EXAMPLE "a width and a height in pixels, such as 1920x1080"

const ValueKind value_true = {"", parse_true};
const ValueKind value_false = {"", parse_false};
const ValueKind value_integer = {"a whole number", parse_whole};
const ValueKind value_real = {"a finite number", parse_number};
const ValueKind value_text = {"UTF-8 text", json_string};
const ValueKind value_width = {SIZE_EXAMPLE, parse_width};
const ValueKind value_height = {SIZE_EXAMPLE, parse_height};
const ValueKind value_range = {"two numbers, such as 0:1.5", parse_range};
const ValueKind value_view = {"two angles in degrees, such as -60,22", parse_view};
const ValueKind value_color = {"a colour, such as '#ff8800'", parse_color};
const ValueKind value_keyed_color = {"KEY=COLOR, such as 'O=#ff0000'", parse_keyed_color};
const ValueKind value_keyed_radius = {"a radius or KEY=RADIUS, such as H=0.3", parse_keyed_radius};
const ValueKind value_condition = {"UTF-8 text", parse_condition};
