#include "cli/bench/plan.h"

#include "base/limits.h"
#include "cli/bench/report.h"
#include "cli/machine_options.h"
#include "cli/numbers.h"

#include <stdio.h>
#include <string.h>

enum { DEFAULT_TOLERANCE_PERCENT = 10 };

/* Marks what an item of a list names. */
typedef spherule_status (*Chooser)(const char *item, bool *chosen, spherule_error *error);

static spherule_status choose_backend(const char *item, bool *chosen, spherule_error *error) {
    TRY(backend_option_check(item, error));
    size_t index = 0; /* "auto" matches no name, and so ends on the fastest */
    while (strcmp(spherule_backend_name(index), item) != 0 && spherule_backend_name(index + 1))
        index++;
    chosen[index] = true;
    return SPHERULE_OK;
}

static spherule_status choose_threads(const char *item, bool *chosen, spherule_error *error) {
    long long threads;
    if (!parse_integer(item, &threads) || threads < 1 || threads > MAX_THREADS)
        return FAIL_OPTION(error, "threads", item,
                           "expected whole numbers from 1 to %d, such as 1,2,4", MAX_THREADS);
    chosen[threads] = true;
    return SPHERULE_OK;
}

static spherule_status read_list(const Arguments *arguments, const char *name, Chooser choose,
                                 bool *chosen, spherule_error *error) {
    size_t cursor = 0;
    for (const char *list; (list = arguments_next(arguments, name, &cursor));) {
        const char *rest = list;
        do {
            rest += strspn(rest, " ");
            const size_t length = strcspn(rest, ",");
            char item[32];
            if (length == 0 || length >= sizeof item)
                return FAIL_OPTION(error, name, list,
                                   "expected values with a comma between each two");
            (void)snprintf(item, sizeof item, "%.*s", (int)length, rest);
            TRY(choose(item, chosen, error));
            rest += length;
        } while (*rest++);
    }
    return SPHERULE_OK;
}

static spherule_status read_backends(const Arguments *arguments, Plan *plan,
                                     spherule_error *error) {
    bool chosen[MAX_BACKENDS] = {0};
    TRY(read_list(arguments, "backend", choose_backend, chosen, error));
    for (size_t i = 0; spherule_backend_name(i); i++)
        if (chosen[i] || !arguments_has(arguments, "backend"))
            plan->backends[plan->backend_count++] = spherule_backend_name(i);
    return SPHERULE_OK;
}

static spherule_status read_threads(const Arguments *arguments, int default_threads, Plan *plan,
                                    spherule_error *error) {
    bool chosen[MAX_THREADS + 1] = {0};
    TRY(read_list(arguments, "threads", choose_threads, chosen, error));
    const int most = arguments_has(arguments, "threads") ? 0 : default_threads;
    for (int threads = 1; threads <= MAX_THREADS; threads++) {
        const bool power_of_two = (threads & (threads - 1)) == 0;
        if (!chosen[threads] && threads != most && !(power_of_two && threads < most))
            continue;
        if (plan->thread_count == MAX_THREAD_COUNTS)
            return FAIL(error, BAD_USAGE, "--threads: takes at most %d counts", MAX_THREAD_COUNTS);
        plan->threads[plan->thread_count++] = threads;
    }
    return SPHERULE_OK;
}

spherule_status plan_read(const Arguments *arguments, int default_threads, Plan *plan,
                          spherule_error *error) {
    *plan = (Plan){.quiet = arguments_has(arguments, "quiet")};
    TRY(read_threads(arguments, default_threads, plan, error));
    TRY(arguments_integer(arguments, "repeats", 1, MAX_REPEATS, &plan->repeats, error));
    if (arguments_has(arguments, "tolerance") && !arguments_has(arguments, "baseline"))
        return FAIL(error, BAD_USAGE, "--tolerance: needs --baseline");
    double percent = DEFAULT_TOLERANCE_PERCENT;
    TRY(arguments_positive(arguments, "tolerance", &percent, error));
    plan->tolerance = percent / 100;
    return read_backends(arguments, plan, error);
}
