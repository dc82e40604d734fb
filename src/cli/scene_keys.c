#include "cli/scene_keys.h"

#include "base/error.h"

#include <stdio.h>
#include <stdlib.h>

spherule_status scene_key_set(spherule_scene *scene, const char *key, json_t *value,
                              spherule_error *error) {
    char *text = value ? json_dumps(value, JSON_ENCODE_ANY) : NULL;
    json_decref(value);
    if (!text)
        return FAIL_MEMORY(error, key);
    const spherule_status status = spherule_scene_set(scene, key, text, error);
    free(text);
    return status;
}

json_t *scene_key_get(const spherule_scene *scene, const char *key) {
    char *text = NULL;
    if (spherule_scene_get(scene, key, &text, NULL) != SPHERULE_OK || !text)
        return NULL;
    json_t *value = json_loads(text, JSON_DECODE_ANY, NULL);
    spherule_text_free(text);
    return value;
}

EntryKey scene_entry_key(size_t index, const char *name) {
    EntryKey key;
    (void)snprintf(key.text, sizeof key.text, "particles[%zu]%s%s", index, *name ? "." : "", name);
    return key;
}

size_t scene_entry_count(const spherule_scene *scene) {
    for (size_t count = 0;; count++) {
        /* An entry whose file's name is not UTF-8 cannot be given as JSON, but it is there. */
        char *text = NULL;
        if (spherule_scene_get(scene, scene_entry_key(count, "").text, &text, NULL) ==
                SPHERULE_OK &&
            !text)
            return count;
        spherule_text_free(text);
    }
}

double scene_key_number(const spherule_scene *scene, const char *key, double absent) {
    json_t *value = scene_key_get(scene, key);
    const double number = json_is_number(value) ? json_number_value(value) : absent;
    json_decref(value);
    return number;
}
