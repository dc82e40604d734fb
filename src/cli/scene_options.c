#include "cli/scene_options.h"

#include "cli/messages.h"
#include "cli/option_values.h"
#include "cli/scene_keys.h"

#include <string.h>

const OptionGroup image_options = {
    "Image",
    (const Option[]){
        {"size", "WxH", "Width and height in pixels.", 0},
        {"samples", "N", "Samples for each pixel; with --noise, the most.", 0},
        {"noise", "LEVEL",
         "Sample each region until its estimated noise is below the level, such as 0.005.", 0},
        {"bounces", "N", "Most scattering events on a path; 0 leaves direct light only.", 0},
        {"seed", "N", "Picks another set of random numbers.", 0},
        {"no-antialias", NULL, "Send every camera ray through its pixel's centre.", 0},
        {"background", "COLOR",
         "What camera rays see where they hit nothing: transparent, a name such as black, "
         "'#rrggbb' or a linear R,G,B.",
         0},
        {0}}};

const OptionGroup particle_options = {
    "Particles",
    (const Option[]){
        FORMAT_OPTION,
        {"color-by", "COLUMN", "Colour by a column; the info command lists them.", 0},
        {"colormap", "NAME", "viridis, coolwarm or categorical.", 0},
        {"range", "LO:HI", "The values at the colour map's ends.", 0},
        {"color", "KEY=COLOR",
         "The colour of one element, type or value of --color-by. May repeat.", 0},
        {"legend", NULL, "Draw a colour bar or a key.", 0},
        {"radius", "[KEY=]R", "The radius of all particles, or of one kind. May repeat.", 0},
        {"radius-scale", "S", "Multiply every radius.", 0},
        {"where", "'COLUMN OP VALUE'",
         "Keep the particles that match; OP is <, <=, >, >=, ==, !=, in or not in. May repeat, and "
         "all must "
         "hold.",
         0},
        {0}}};

const OptionGroup camera_options = {
    "Camera",
    (const Option[]){{"view", "AZIMUTH,ELEVATION", "Where the camera stands, in degrees.", 0},
                     {"zoom", "Z", "Magnify; 1 fits all the spheres.", 0},
                     {"ortho", NULL, "Use an orthographic camera.", 0},
                     {"up", "x|y|z", "The axis that points up.", 0},
                     {0}}};

typedef struct Binding {
    const char *option, *key;
    const ValueKind *kind;
} Binding;

#define EVERY_ENTRY "particles[]."

static const Binding bindings[] = {
    {"size", "image.width", &value_width},
    {"size", "image.height", &value_height},
    {"samples", "image.samples", &value_integer},
    {"noise", "image.noise", &value_real},
    {"bounces", "bounces", &value_integer},
    {"seed", "image.seed", &value_integer},
    {"no-antialias", "image.antialias", &value_false},
    {"background", "background", &value_color},
    {"color-by", EVERY_ENTRY "color_by", &value_text},
    {"colormap", EVERY_ENTRY "colormap", &value_text},
    {"range", EVERY_ENTRY "range", &value_range},
    {"color", EVERY_ENTRY "color", &value_keyed_color},
    {"legend", "legend", &value_true},
    {"radius", EVERY_ENTRY "radius", &value_keyed_radius},
    {"radius-scale", EVERY_ENTRY "radius_scale", &value_real},
    {"where", EVERY_ENTRY "where", &value_condition},
    {"up", "camera.up", &value_text},
    {"view", "camera.view", &value_view},
    {"zoom", "camera.zoom", &value_real},
    {"ortho", "camera.ortho", &value_true},
    {"turntable", "camera.turntable", &value_integer},
};

enum { BINDING_COUNT = sizeof bindings / sizeof *bindings };

/* Takes both over. Values for single keys add up, and a lone number beside them is for the rest. */
static json_t *merge_keyed(json_t *earlier, json_t *later) {
    if (!earlier || !(json_is_object(earlier) || json_is_object(later))) {
        json_decref(earlier);
        return later;
    }
    json_t *merged = json_is_object(earlier) ? earlier : json_pack("{so}", "*", earlier);
    if (json_is_object(later))
        (void)json_object_update_new(merged, later);
    else
        (void)json_object_set_new(merged, "*", later);
    return merged;
}

/* All that was given for one option as one value, or NULL if nothing was. */
static spherule_status gather(const Arguments *arguments, const Binding *binding, json_t **value,
                              spherule_error *error) {
    *value = NULL;
    size_t cursor = 0;
    for (const char *text; (text = arguments_next(arguments, binding->option, &cursor));) {
        json_t *next = binding->kind->parse(text);
        if (!next) {
            json_decref(*value);
            return FAIL_OPTION(error, binding->option, text, "expected %s",
                               binding->kind->expected);
        }
        if (*value && binding->kind == &value_condition) {
            (void)json_array_extend(*value, next);
            json_decref(next);
        } else {
            *value = merge_keyed(*value, next);
        }
    }
    return SPHERULE_OK;
}

/* Overrides some keys of each entry's colours or radii, and keeps the others. */
static spherule_status set_keyed(spherule_scene *scene, const char *key, json_t *value,
                                 spherule_error *error) {
    const size_t count = scene_entry_count(scene);
    spherule_status status = SPHERULE_OK;
    for (size_t i = 0; i < count && status == SPHERULE_OK; i++) {
        const EntryKey own = scene_entry_key(i, key + strlen(EVERY_ENTRY));
        json_t *merged = merge_keyed(scene_key_get(scene, own.text), json_deep_copy(value));
        status = scene_key_set(scene, own.text, merged, error);
    }
    json_decref(value);
    return status;
}

/* What follows the binding's key where a message names it as the place of a fault, or NULL. */
static const char *after_key(const char *message, const Binding *binding) {
    const bool in_entry = strncmp(binding->key, EVERY_ENTRY, strlen(EVERY_ENTRY)) == 0;
    const char *tail = in_entry ? strchr(binding->key, ']') : binding->key;
    const char *found = strstr(message, tail);
    if (!found || !found[strlen(tail)] || !strchr(":.[", found[strlen(tail)]))
        return NULL;
    const char *colon = strstr(found, ": ");
    return colon ? colon + 2 : NULL;
}

/* Replaces the key in the message with the option as it was typed. */
static void name_option(const Arguments *arguments, const Binding *binding, spherule_error *error) {
    const spherule_error original = *error;
    const char *cause = after_key(original.message, binding);
    spherule_error typed = {""};
    size_t cursor = 0;
    for (const char *text; (text = arguments_next(arguments, binding->option, &cursor));) {
        const spherule_error before = typed;
        const char *quote = strpbrk(text, " <>") ? "'" : "";
        error_format(&typed, "%s --%s%s%s%s%s", before.message, binding->option, *text ? " " : "",
                     quote, text, quote);
    }
    error_format(error, "%s: %s", typed.message + 1, cause ? cause : original.message);
}

static spherule_status apply(const Arguments *arguments, const Binding *binding,
                             spherule_scene *scene, spherule_error *error) {
    json_t *value;
    TRY(gather(arguments, binding, &value, error));
    if (!value)
        return SPHERULE_OK;
    spherule_status status;
    if (strstr(binding->key, EVERY_ENTRY) && scene_entry_count(scene) == 0) {
        json_decref(value);
        status = FAIL(error, SPHERULE_BAD_INPUT, "this input has no particle file to apply it to");
    } else if (json_is_object(value)) {
        status = set_keyed(scene, binding->key, value, error);
    } else {
        status = scene_key_set(scene, binding->key, value, error);
    }
    if (status != SPHERULE_BAD_INPUT)
        return status;
    name_option(arguments, binding, error);
    return BAD_USAGE;
}

static spherule_status open_with_format(const char *input, const Arguments *arguments,
                                        spherule_scene **scene, spherule_error *error) {
    static const Binding binding = {"format", EVERY_ENTRY "format", &value_text};
    const char *format = arguments_value(arguments, binding.option);
    const spherule_status status = spherule_scene_open(input, format, scene, error);
    if (status != SPHERULE_BAD_INPUT || !format || !after_key(error->message, &binding))
        return status;
    name_option(arguments, &binding, error);
    return BAD_USAGE;
}

static void print_note(const char *note, void *user) {
    (void)user;
    message_print("spherule: %s", note);
}

spherule_status scene_open_with_options(const char *input, const Arguments *arguments,
                                        spherule_scene **scene, spherule_error *error) {
    *scene = NULL;
    for (size_t i = 0; i < BINDING_COUNT; i++) { /* bad usage is reported ahead of bad input */
        json_t *value;
        TRY(gather(arguments, &bindings[i], &value, error));
        json_decref(value);
    }
    TRY(open_with_format(input, arguments, scene, error));
    spherule_scene_on_note(*scene, print_note, NULL);
    spherule_status status = SPHERULE_OK;
    if (arguments_has(arguments, "turntable")) /* the scene's step is one of another circle */
        status = spherule_scene_set(*scene, "camera.turn", NULL, error);
    for (size_t i = 0; i < BINDING_COUNT && status == SPHERULE_OK; i++)
        status = apply(arguments, &bindings[i], *scene, error);
    if (status != SPHERULE_OK) {
        spherule_scene_destroy(*scene);
        *scene = NULL;
    }
    return status;
}

spherule_status scene_blame_option(const Arguments *arguments, spherule_status status,
                                   spherule_error *error) {
    for (size_t i = 0; i < BINDING_COUNT && status == SPHERULE_BAD_INPUT; i++) {
        if (arguments_has(arguments, bindings[i].option) &&
            after_key(error->message, &bindings[i])) {
            name_option(arguments, &bindings[i], error);
            break;
        }
    }
    return status;
}
