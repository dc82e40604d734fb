#include "cli/machine_options.h"

#include "base/limits.h"

#include <string.h>

spherule_status backend_option_check(const char *name, spherule_error *error) {
    static const char *const all[] = {"scalar", "sse4", "avx2", "avx512", "neon"};
    if (strcmp(name, "auto") == 0)
        return SPHERULE_OK;
    spherule_error runs = {"auto"};
    for (size_t i = 0; spherule_backend_name(i); i++) {
        if (strcmp(name, spherule_backend_name(i)) == 0)
            return SPHERULE_OK;
        const spherule_error before = runs;
        error_format(&runs, "%s, %s", before.message, spherule_backend_name(i));
    }
    for (size_t i = 0; i < sizeof all / sizeof *all; i++)
        if (strcmp(name, all[i]) == 0)
            return FAIL(error, SPHERULE_UNSUPPORTED,
                        "--backend %s: this CPU does not run it; choose from %s", name,
                        runs.message);
    return FAIL_OPTION(error, "backend", name, "no such back end; choose from %s", runs.message);
}

spherule_status machine_options_read(const Arguments *arguments, spherule_world_options *options,
                                     spherule_error *error) {
    *options = (spherule_world_options){.size = sizeof *options,
                                        .backend = arguments_value(arguments, "backend"),
                                        .threads = spherule_default_threads()};
    TRY(arguments_integer(arguments, "threads", 1, MAX_THREADS, &options->threads, error));
    return options->backend ? backend_option_check(options->backend, error) : SPHERULE_OK;
}
