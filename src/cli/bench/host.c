#include "cli/bench/host.h"

#include "build_facts.h"
#include "cli/bench/escape.h"

#include <omp.h>
#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>

/* Arm's kernels give no model name, which leaves the architecture. */
static void name_cpu(char *cpu, size_t size) {
    struct utsname system;
    if (uname(&system) == 0)
        printable_copy(system.machine, cpu, size);
    FILE *file = fopen("/proc/cpuinfo", "r");
    if (!file)
        return;
    char line[256], name[128];
    while (fgets(line, sizeof line, file)) {
        if (sscanf(line, "model name : %127[^\n]", name) == 1) {
            printable_copy(name, cpu, size);
            break;
        }
    }
    (void)fclose(file);
}

static const char *name_binding(void) {
    static const char *const names[] = {"false", "true", "primary", "close", "spread"};
    const size_t binding = omp_get_proc_bind();
    return binding < sizeof names / sizeof *names ? names[binding] : "true";
}

Host host_describe(void) {
    Host host = {.cores = omp_get_num_procs(),
                 .compiler = BUILD_COMPILER,
                 .flags = BUILD_FLAGS,
                 .proc_bind = name_binding()};
    name_cpu(host.cpu, sizeof host.cpu);
    const char *places = getenv("OMP_PLACES");
    printable_copy(places ? places : "", host.places, sizeof host.places);
    return host;
}
