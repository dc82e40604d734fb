#include "shim.h"

#include <benchmark/benchmark.h>

struct BenchState {
    benchmark::State &state;
};

static bool any_failed = false;

void bench_register(const char *name, BenchFunction function, const void *argument) {
    const auto run = [=](benchmark::State &state) {
        BenchState wrapper{state};
        function(&wrapper, argument);
    };
    // NOLINTNEXTLINE(clang-analyzer-cplusplus.NewDeleteLeaks): the library owns what it registers
    benchmark::RegisterBenchmark(name, run)->UseRealTime()->Unit(benchmark::kMillisecond);
}

int bench_run(int argc, char **argv) {
    benchmark::Initialize(&argc, argv);
    if (benchmark::ReportUnrecognizedArguments(argc, argv))
        return 2;
    const bool any_ran = benchmark::RunSpecifiedBenchmarks() > 0;
    benchmark::Shutdown();
    return any_ran && !any_failed ? 0 : 1;
}

bool bench_keep_running(BenchState *state) { return state->state.KeepRunning(); }

void bench_report_rays(BenchState *state, uint64_t rays) {
    state->state.counters["rays_per_second"] = {double(rays), benchmark::Counter::kIsRate};
}

void bench_fail(BenchState *state, const char *message) {
    any_failed = true;
    state->state.SkipWithError(message);
}
