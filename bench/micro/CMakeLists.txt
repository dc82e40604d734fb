find_package(benchmark REQUIRED)

add_executable(microbenchmarks benchmarks.c fixture.c main.c ray_set.c shim.cpp)
target_link_libraries(microbenchmarks PRIVATE spherule_core benchmark::benchmark)
