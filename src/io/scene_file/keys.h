/* What the keys of a scene file mean. Results may point into the document. */
#pragma once

#include "figure/paint.h"
#include "figure/view.h"
#include "io/scene_file/node.h"
#include "scene/settings.h"

enum { SCENE_VERSION = 1 };

/* Everything but the spheres, before a camera is placed. */
typedef struct Setup {
    Settings settings;
    View view;
    bool follows_camera[MAX_LIGHTS];
    bool legend;
} Setup;

/* Also checks the version, and that the root has no unknown key. */
spherule_status read_setup(const Node *root, Setup *setup, spherule_error *error);

spherule_status read_view(Node camera, View *view, spherule_error *error);
spherule_status read_lights(Node lights, Setup *setup, spherule_error *error);

/* What a `material` key depends on. */
typedef struct Materials {
    Node named;
    Shading shading;
} Materials;

static inline Materials materials_of(const Node *root, const Setup *setup) {
    return (Materials){node_member(root, "materials"), setup->settings.shading};
}

spherule_status check_materials(const Materials *materials, spherule_error *error);

/* Reads a name or a material written in place. An absent one is the default diffuse. */
spherule_status read_material(Node node, const Materials *materials, Paint *paint,
                              spherule_error *error);

typedef struct SphereEntry {
    double center[3], radius;
    Paint paint;
} SphereEntry;

spherule_status read_sphere(Node node, const Materials *materials, SphereEntry *sphere,
                            spherule_error *error);
