/* The options that change a scene, and opening an input with them applied. */
#pragma once

#include "cli/arguments.h"

/* For a command's table. */
extern const OptionGroup image_options, particle_options, camera_options;

/* The one of them that `info` takes too. */
#define FORMAT_OPTION                                                                              \
    { "format", "NAME", "The reader: xyz, lammps, pdb, mmcif, gro, ply, csv or npy.", 0 }

/* Opens the input with --format, sends its notes to standard error, and sets the keys of whichever
 * of the options above were given. */
spherule_status scene_open_with_options(const char *input, const Arguments *arguments,
                                        spherule_scene **scene, spherule_error *error);

/* If a failure to load the scene is about a key that an option set, names that option instead.
 * Returns `status`. */
spherule_status scene_blame_option(const Arguments *arguments, spherule_status status,
                                   spherule_error *error);
