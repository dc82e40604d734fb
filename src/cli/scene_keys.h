/* A scene's keys as Jansson values. */
#pragma once

#include "spherule.h"

#include <jansson.h>

/* Takes `value` over. NULL, as from a constructor that failed, is an error. */
spherule_status scene_key_set(spherule_scene *scene, const char *key, json_t *value,
                              spherule_error *error);

/* A new reference, or NULL if the scene leaves the key out. */
json_t *scene_key_get(const spherule_scene *scene, const char *key);

double scene_key_number(const spherule_scene *scene, const char *key, double absent);
