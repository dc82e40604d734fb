/* Changing a scene from a program: keys and arrays. */
#include "scene/scene_fixtures.h"

#include <math.h>
#include <stdlib.h>

static void assert_key(const spherule_scene *scene, const char *key, const char *expected) {
    char *json;
    assert_ok(spherule_scene_get(scene, key, &json, NULL));
    assert_string_equal(json ? json : "absent", expected);
    spherule_text_free(json);
}

static void keys_are_set_and_removed(void **state) {
    (void)state;
    spherule_scene *scene = SCENE("demo:diffuse", "image.seed", "7", "spheres[1].radius", "2.5",
                                  "spheres[2]", "{\"center\": [1, 2, 3], \"radius\": 4}");
    assert_key(scene, "image.seed", "7");
    assert_key(scene, "spheres[1].radius", "2.5");
    assert_key(scene, "spheres[2].center[1]", "2");
    set_key(scene, "spheres[0]", NULL);
    assert_key(scene, "spheres[].radius", "2.5");
    set_key(scene, "spheres[].radius", "9");
    assert_key(scene, "spheres[1].radius", "9");
    set_key(scene, "image.seed", NULL);
    assert_key(scene, "image.seed", "absent");
    set_key(scene, "particles[].frame", NULL);
    assert_key(scene, "particles", "absent");
    spherule_scene_destroy(scene);
}

static void a_refusal_changes_nothing(void **state) {
    (void)state;
    const char *const cases[][3] = {
        {"image.samples", "0", "image.samples: must be"},
        {"image.samples", "many", "not JSON"},
        {"image.sample", "1", "did you mean \"samples\"?"},
        {"image.width.x", "1", "no object"},
        {"image..width", "1", "is no key"},
        {"spheres[x]", "1", "is no key"},
        {"", "1", "is no key"},
        {"spheres[1].radius", "-1", "spheres[1].radius: must be positive"},
        {"spheres[1].radius.x", "1", "no object"},
        {"spheres[2].radius", "1", "spheres[2].center: is missing"},
        {"spheres[3].radius", "1", "only 2 items"},
        {"spheres[].radius", "0", "spheres[0].radius"},
        {"spheres[0].center", NULL, "is missing"},
        {"materials.grey", NULL, "unknown material"},
        {"shading", "\"phong\"", "materials.steel.type"},
        {"version", NULL, "version: is missing"},
        {"particles[].frame", "1", "the scene has no particles"}};
    spherule_scene *scene = SCENE("demo:diffuse", "materials.steel.type", "\"metal\"");
    assert_ok(spherule_scene_save(scene, "before.json", NULL));
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        spherule_error error;
        assert_int_equal(spherule_scene_set(scene, cases[i][0], cases[i][1], &error),
                         SPHERULE_BAD_INPUT);
        assert_says(&error, cases[i][2]);
    }
    assert_ok(spherule_scene_save(scene, "after.json", NULL));
    const Bytes before = read_whole_file("before.json");
    assert_file_holds("after.json", before);
    free(before.data);
    spherule_scene_destroy(scene);
}

static void arrays_become_spheres(void **state) {
    (void)state;
    double centers[] = {0, 0, 0, 3, 0, 1};
    const float radii[] = {1, 0.3F}, colors[] = {1, 0, 0, 0.1F, 0.2F, 0.3F};
    spherule_scene *scene = SCENE("{\"version\": 1}", "sky", "\"white\"", "materials.steel.type",
                                  "\"metal\"", "image", "{\"width\": 24, \"height\": 16}");
    spherule_spheres spheres = {sizeof spheres, 2, centers, radii, 0, colors, "steel"};
    assert_ok(spherule_scene_add_spheres(scene, &spheres, NULL));
    centers[1] = 5;
    spheres = (spherule_spheres){sizeof spheres, 1, centers, .radius = 2};
    assert_ok(spherule_scene_add_spheres(scene, &spheres, NULL));

    const Loaded loaded = loaded_from(scene);
    assert_int_equal(loaded.count, 3);
    assert_true(loaded.spheres[0].center[1] == 0 && loaded.spheres[2].center[1] == 5);
    assert_true(loaded.spheres[1].radius == radii[1] && loaded.spheres[2].radius == 2);
    assert_memory_equal(loaded.spheres[1].color, &colors[3], 3 * sizeof(float));
    assert_int_equal(loaded.spheres[1].material.type, MATERIAL_METAL);
    assert_int_equal(loaded.spheres[2].material.type, MATERIAL_LAMBERT);
    assert_saves_same_picture(scene, "arrays.json");
    assert_int_equal(spherule_scene_set(scene, "materials.steel", NULL, NULL), SPHERULE_BAD_INPUT);
    spherule_scene_destroy(scene);
}

static void bad_arrays_are_refused(void **state) {
    (void)state;
    const double good[6] = {0}, bad[6] = {0, 0, 0, 0, NAN, 0};
    const size_t size = sizeof(spherule_spheres);
    const struct {
        spherule_spheres spheres;
        const char *words;
    } cases[] = {{{size, 2, bad, .radius = 1}, "sphere 1: y must be"},
                 {{size, 2, good, .radius = 0}, "sphere 0: the radius"},
                 {{size, 1, good, .radius = 1, .colors = (float[]){0, 255, 0}}, "a colour"},
                 {{size, 2, good, .radius = 1, .material = "gold"}, "unknown material"},
                 {{size, 2, NULL, .radius = 1}, "centers is NULL"},
                 {{0, 2, good, .radius = 1}, "size is not set"}};
    spherule_scene *scene = SCENE("demo:diffuse");
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        spherule_error error;
        assert_int_equal(spherule_scene_add_spheres(scene, &cases[i].spheres, &error),
                         SPHERULE_BAD_INPUT);
        assert_says(&error, cases[i].words);
    }
    assert_int_equal(load_once(scene).count, 2);
}

static void a_failed_save_keeps_the_old_file(void **state) {
    (void)state;
    spherule_scene *scene = SCENE("demo:weekend");
    write_text("kept.json", "old");
    limit_file_size(1000);
    const spherule_status status = spherule_scene_save(scene, "kept.json", NULL);
    limit_file_size(0);
    assert_int_equal(status, SPHERULE_IO_ERROR);
    assert_file_holds("kept.json", (Bytes){(uint8_t *)"old", 3});
    spherule_scene_destroy(scene);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(keys_are_set_and_removed), cmocka_unit_test(a_refusal_changes_nothing),
        cmocka_unit_test(arrays_become_spheres), cmocka_unit_test(bad_arrays_are_refused),
        cmocka_unit_test(a_failed_save_keeps_the_old_file)};
    return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
