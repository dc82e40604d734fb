#include "io/particles/standard_columns.h"

#include "io/particles/elements.h"
#include "io/particles/number.h"

#include <stdio.h>
#include <stdlib.h>

static const char *const AXES[] = {"x", "y", "z"};
static const char *const CHANNELS[] = {"red", "green", "blue"};

/* Spellings are letters and digits only, the most preferred first. */
static const struct {
    const char *name, *spellings;
    FieldKind kind;
} STANDARDS[] = {{"x", "x posx positionx xpos xposition coordx xcoord xcoordinate centerx points0",
                  FIELD_DOUBLE},
                 {"y", "y posy positiony ypos yposition coordy ycoord ycoordinate centery points1",
                  FIELD_DOUBLE},
                 {"z", "z posz positionz zpos zposition coordz zcoord zcoordinate centerz points2",
                  FIELD_DOUBLE},
                 {"red", "red diffusered colorr", FIELD_DOUBLE},
                 {"green", "green diffusegreen colorg", FIELD_DOUBLE},
                 {"blue", "blue diffuseblue colorb", FIELD_DOUBLE},
                 {"radius", "radius radii", FIELD_DOUBLE},
                 {"diameter", "diameter", FIELD_DOUBLE},
                 {"element", "element species symbol symbols atomicnumber", FIELD_TEXT},
                 {"type", "type particletype atomtype typeid", FIELD_ANY}};

enum { STANDARD_COUNT = sizeof STANDARDS / sizeof *STANDARDS, NO_MATCH = 1000 };

/* A name without punctuation or a unit in brackets: "Pos. X (nm)" gives "PosX". */
typedef struct Stem {
    char text[16];
    size_t size;
} Stem;

static Stem stem_of(Span name) {
    Stem stem = {0};
    for (size_t i = 0; i < name.size && stem.size < sizeof stem.text; i++) {
        const char c = name.data[i];
        const bool is_index = i + 1 < name.size && is_digit(name.data[i + 1]);
        if ((c == '(' || c == '[') && stem.size > 0 && !is_index)
            break;
        if (is_letter(c) || is_digit(c) || (c & 0x80))
            stem.text[stem.size++] = c;
    }
    return stem;
}

/* Lower is better. */
static int match_rank(Span name, const Stem *stem, size_t standard) {
    if (span_is(name, STANDARDS[standard].name))
        return memcmp(name.data, STANDARDS[standard].name, name.size) != 0;
    Span spellings = span_of(STANDARDS[standard].spellings);
    for (int rank = 2; spellings.size > 0; rank++)
        if (span_equal((Span){stem->text, stem->size}, span_take_word(&spellings)))
            return rank;
    return NO_MATCH;
}

int standard_axis(Span name) {
    const Stem stem = stem_of(name);
    for (int axis = 0; axis < 3; axis++)
        if (match_rank(name, &stem, (size_t)axis) != NO_MATCH)
            return axis;
    return -1;
}

const char *const *standard_components(Span name) {
    if (span_is_one_of(name, "pos position positions xyz coords center centre"))
        return AXES;
    return span_is_one_of(name, "color colors colour rgb") ? CHANNELS : NULL;
}

static spherule_status fail_without_axis(const Table *table, const char *axis,
                                         spherule_error *error) {
    char names[1024] = "";
    size_t used = 0;
    for (size_t i = 0; i < table->column_count && used + sizeof(Quoted) + 2 < sizeof names; i++)
        used += (size_t)snprintf(names + used, sizeof names - used, "%s%s", i ? ", " : "",
                                 span_quote(span_of(table->columns[i].name)).text);
    return FAIL_INPUT(error, "there is no %s coordinate among the columns (%s)", axis, names);
}

static spherule_status name_standard(Frame *frame, size_t standard, spherule_error *error) {
    const char *name = STANDARDS[standard].name;
    const bool is_position = standard < 3;
    size_t best = 0;
    int best_rank = NO_MATCH;
    bool tied = false;
    for (size_t i = 0; i < frame->table.column_count; i++) {
        const Span written = span_of(frame->table.columns[i].name);
        const Stem stem = stem_of(written);
        const int rank = match_rank(written, &stem, standard);
        tied = rank == best_rank || (tied && rank > best_rank);
        if (rank < best_rank) {
            best = i;
            best_rank = rank;
        }
    }
    if (best_rank == NO_MATCH)
        return is_position ? fail_without_axis(&frame->table, name, error) : SPHERULE_OK;
    if (tied && is_position)
        return FAIL_INPUT(error, "two columns are named as the %s coordinate", name);

    Field *field = &frame->fields[best];
    const FieldKind kind = STANDARDS[standard].kind;
    if (kind == FIELD_DOUBLE && field->kind == FIELD_TEXT)
        return FAIL_INPUT(error, "the column %s is declared as text", name);
    if (kind == FIELD_TEXT || field->kind == FIELD_ANY)
        field->kind = kind;
    field->is_position = is_position;
    return frame_rename_column(frame, best, name, error);
}

/* r is red beside g and b, and a radius on its own. */
static spherule_status name_single_letters(Frame *frame, spherule_error *error) {
    const Table *table = &frame->table;
    const Column *letters[] = {table_find(table, "r"), table_find(table, "g"),
                               table_find(table, "b")};
    if (letters[0] && letters[1] && letters[2]) {
        if (table_find(table, "red"))
            return SPHERULE_OK;
        for (size_t i = 0; i < 3; i++)
            TRY(frame_rename_column(frame, (size_t)(letters[i] - table->columns), CHANNELS[i],
                                    error));
    } else if (letters[0] && !table_find(table, "radius") && !table_find(table, "diameter")) {
        return frame_rename_column(frame, (size_t)(letters[0] - table->columns), "radius", error);
    }
    return SPHERULE_OK;
}

spherule_status standard_name_columns(Frame *frame, spherule_error *error) {
    TRY(name_single_letters(frame, error));
    for (size_t standard = 0; standard < STANDARD_COUNT; standard++)
        TRY(name_standard(frame, standard, error));
    return SPHERULE_OK;
}

static bool find_channels(Table *table, Column *channels[3]) {
    for (size_t i = 0; i < 3; i++) {
        const Column *column = table_find(table, CHANNELS[i]);
        if (!column || column->type == COLUMN_TEXT)
            return false;
        channels[i] = &table->columns[column - table->columns];
    }
    return true;
}

void standard_keep_colors_together(Table *table) {
    Column *channels[3];
    if (find_channels(table, channels) &&
        (channels[0]->kept || channels[1]->kept || channels[2]->kept))
        channels[0]->kept = channels[1]->kept = channels[2]->kept = true;
}

/* Colours run to 1, 255 or 65535. A little past 1 is rounding or overexposure. */
static double guess_full_scale(Column *const channels[3], size_t rows) {
    double largest = 0;
    for (size_t i = 0; i < 3; i++)
        for (size_t row = 0; row < rows; row++)
            if (column_number(channels[i], row) > largest)
                largest = column_number(channels[i], row);
    return largest < 2 ? 1 : largest <= 256 ? 255 : 65535;
}

static void scale_colors(Frame *frame) {
    Table *table = &frame->table;
    Column *channels[3];
    if (!find_channels(table, channels) || !channels[0]->kept)
        return;
    double full_scale = frame->fields[channels[0] - table->columns].full_scale;
    if (full_scale == 0)
        full_scale = guess_full_scale(channels, table->rows);
    for (size_t i = 0; i < 3; i++) {
        for (size_t row = 0; row < table->rows; row++) {
            const double scaled = column_number(channels[i], row) / full_scale;
            const double value = scaled < 0 ? 0 : scaled > 1 ? 1 : scaled;
            if (channels[i]->type == COLUMN_FLOAT)
                ((float *)channels[i]->values.data)[row] = (float)value;
            else
                ((double *)channels[i]->values.data)[row] = value;
        }
    }
}

static Span usual_spelling(const char *label) {
    uint64_t number;
    if (!number_parse_count(span_of(label), &number))
        number = (uint64_t)element_of_label(span_of(label));
    return span_of(number >= 1 && number <= ELEMENT_COUNT ? element_symbol((int)number) : label);
}

/* "FE", "Fe2+" and "26" become one label, "Fe". */
static spherule_status spell_elements(Column *column, size_t rows, spherule_error *error) {
    Column written = *column;
    column->labels = NULL;
    column->label_count = 0;
    LabelIndex index = {0};
    uint32_t *renumbered = calloc(written.label_count, sizeof *renumbered);
    bool ok = renumbered != NULL;
    for (uint32_t i = 0; ok && i < written.label_count; i++)
        ok = labels_intern(&index, column, usual_spelling(written.labels[i]), &renumbered[i]);
    uint32_t *labels = column->values.data;
    if (ok && column->label_count < written.label_count)
        for (size_t row = 0; row < rows; row++)
            labels[row] = renumbered[labels[row]];
    free(renumbered);
    labels_index_free(&index);
    labels_free(&written);
    return ok ? SPHERULE_OK : FAIL_MEMORY(error, "the elements");
}

spherule_status standard_convert_values(Frame *frame, spherule_error *error) {
    scale_colors(frame);
    Table *table = &frame->table;
    const Column *element = table_find(table, "element");
    if (!element || element->label_count == 0)
        return SPHERULE_OK;
    return spell_elements(&table->columns[element - table->columns], table->rows, error);
}
