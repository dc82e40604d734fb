/* Protein Data Bank files. Each model is a frame. */
#include "io/particles/elements.h"
#include "io/particles/fixed_fields.h"
#include "io/particles/format.h"

enum { NAME, RESNAME };
static const FixedField FIELDS[] = {
    [NAME] = {"name", FIELD_TEXT, 12, 4}, [RESNAME] = {"resname", FIELD_TEXT, 17, 4},
    {"resid", FIELD_DOUBLE, 22, 4},       {"chain", FIELD_TEXT, 21, 1},
    {"x", FIELD_DOUBLE, 30, 8},           {"y", FIELD_DOUBLE, 38, 8},
    {"z", FIELD_DOUBLE, 46, 8},           {"occupancy", FIELD_DOUBLE, 54, 6},
    {"bfactor", FIELD_DOUBLE, 60, 6},     {"altloc", FIELD_TEXT, 16, 1},
    {"segment", FIELD_TEXT, 72, 4},       {"record", FIELD_TEXT, 0, 6}};
enum { FIELD_COUNT = sizeof FIELDS / sizeof *FIELDS, RECORD = FIELD_COUNT - 1, ELEMENT };
enum { COORDINATES_END = 54, ELEMENT_START = 76 };

typedef struct Pdb {
    bool in_model;     /* a MODEL record has opened the frame */
    bool needs_ending; /* the file's writer closes its frames, so one left open is cut off */
} Pdb;

static Span element_of_record(Span line) {
    const Span written = span_trim(span_slice(line, ELEMENT_START, 2));
    if (span_is(written, "D"))
        return span_of("H");
    int number = element_of_label(written);
    if (number == 0) {
        /* A symbol of two letters starts one column early, but so does any name of four. */
        const Span name = fixed_field_text(&FIELDS[NAME], line);
        const bool early = name.data == line.data + FIELDS[NAME].first && name.size < 4;
        number = element_of_atom(name, fixed_field_text(&FIELDS[RESNAME], line), early);
    }
    return span_of(number ? element_symbol(number) : "");
}

static spherule_status read_atom(Frame *frame, Span line, const char *record,
                                 spherule_error *error) {
    if (line.size < COORDINATES_END)
        return FAIL_INPUT(error, "the %s record ends at column %zu, but x, y and z fill 31 to 54",
                          record, line.size);
    TRY(frame_open_row(frame, error));
    TRY(fixed_fields_put(frame, FIELDS, RECORD, line, error));
    /* Not from its columns, into which a long serial number may reach. */
    TRY(frame_put(frame, RECORD, span_of(record), '.', error));
    if (frame_keeps(frame, ELEMENT))
        TRY(frame_put(frame, ELEMENT, element_of_record(line), '.', error));
    frame_close_row(frame);
    return SPHERULE_OK;
}

/* Takes note of a record that is no atom, and tells whether it ends the frame. */
static bool ends_frame(Pdb *pdb, const Frame *frame, Span line) {
    Span rest = span_slice(line, 0, 6);
    const Span record = span_take_word(&rest);
    const bool has_atoms = frame->table.rows > 0;
    if (span_starts_with(record, "MODEL")) {
        pdb->in_model = true;
        pdb->needs_ending = !has_atoms;
        return has_atoms;
    }
    if (span_is(record, "SEQRES")) /* an archive's entry, which ends with END */
        pdb->needs_ending = true;
    if (!span_is_one_of(record, "END ENDMDL") || !(has_atoms || pdb->in_model))
        return false;
    *pdb = (Pdb){.needs_ending = true};
    return true;
}

static spherule_status read_pdb(void *state, Source *source, Frame *frame, bool *found,
                                spherule_error *error) {
    Pdb *pdb = state;
    TRY(fixed_fields_declare(frame, FIELDS, FIELD_COUNT, error));
    for (;;) {
        Span line;
        TRY(source_line(source, &line, error));
        if (!line.data)
            break;
        if (span_starts_with(line, "ATOM"))
            TRY(read_atom(frame, line, "ATOM", error));
        else if (span_starts_with(line, "HETATM"))
            TRY(read_atom(frame, line, "HETATM", error));
        else if (span_starts_with(span_trim_start(line), "ATOM  ") ||
                 span_starts_with(span_trim_start(line), "HETATM"))
            return FAIL_INPUT(error, "the record is indented, but a PDB file's columns are fixed");
        else if (ends_frame(pdb, frame, line))
            return SPHERULE_OK;
    }
    *found = frame->table.rows > 0;
    if ((*found && pdb->needs_ending) || (!*found && pdb->in_model))
        return FAIL_INPUT(error, "the file ends before %s", pdb->in_model ? "ENDMDL" : "END");
    *pdb = (Pdb){0};
    return SPHERULE_OK;
}

const Format PDB_FORMAT = {"pdb", "ent pdb1 pdb2 pdb3 pdb4", "HEADER ", sizeof(Pdb), read_pdb,
                           NULL};
