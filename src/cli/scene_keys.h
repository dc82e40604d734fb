/* A scene's keys as Jansson values. */
#pragma once

#include "spherule.h"

#include <jansson.h>

/* Takes `value` over. NULL, as from a constructor that failed, is an error. */
spherule_status scene_key_set(spherule_scene *scene, const char *key, json_t *value,
                              spherule_error *error);

/* A new reference, or NULL if the scene leaves the key out. */
json_t *scene_key_get(const spherule_scene *scene, const char *key);

typedef struct EntryKey {
    char text[64];
} EntryKey;

/* "particles[index].name", or the entry itself if `name` is "". */
EntryKey scene_entry_key(size_t index, const char *name);

size_t scene_entry_count(const spherule_scene *scene);

double scene_key_number(const spherule_scene *scene, const char *key, double absent);
