import json
from collections import defaultdict

from ..lab import Lab
from ..record import Section, number
from ..runs import output_of

METHOD = """
Millions of rays a second of wall time through a cloud of spheres, from one short run each, so
small differences mean nothing. [micro.json](micro.json) is Google Benchmark's own output, with
every thread count. The second table is the speed of `diffuse_bounce` with a tree over that without:
a back end should start to use one where it passes 1.
"""

# By benchmark, back end and thread count, then by sphere count.
Rates = dict[tuple[str, str, int], dict[int, float]]


def rates_table(rates: Rates, threads: set[int]) -> list[list[str]]:
    shown = {key: row for key, row in rates.items() if "_tree" not in key[0] and key[2] in threads}
    counts = list(next(iter(shown.values())))
    order = list(dict.fromkeys(name for name, _, _ in shown))
    table = [["Benchmark", "Back end", "Threads", *(f"{count:,} spheres" for count in counts)]]
    for key in sorted(shown, key=lambda key: order.index(key[0])):
        cells = (number(shown[key][count]) for count in counts)
        table.append([f"`{key[0]}`", key[1], str(key[2]), *cells])
    return table


def threshold_table(rates: Rates, backends: list[str]) -> list[list[str]]:
    counts = list(rates["with_tree", backends[0], 1])
    table = [["Back end", *(f"{count} spheres" for count in counts)]]
    for backend in backends:
        tree, none = rates["with_tree", backend, 1], rates["without_tree", backend, 1]
        table.append([backend, *(number(tree[count] / none[count]) + "×" for count in counts)])
    return table


def measure(lab: Lab) -> Section:
    """the Google Benchmark run"""
    flags = ["--benchmark_format=json", f"--benchmark_min_time={lab.pick(0.1, 0.001)}"]
    flags += lab.pick([], ["--benchmark_filter=spheres:8/"])
    found = json.loads(output_of([lab.build / "bench/microbenchmarks", *flags]))
    for private in "executable", "host_name":
        found["context"].pop(private, None)
    (lab.out / "micro.json").write_text(json.dumps(found, indent=1) + "\n")

    rates: Rates = defaultdict(dict)
    for entry in found["benchmarks"]:
        name, backend, *counts, _ = entry["name"].split("/")
        spheres, threads = (int(count.partition(":")[2]) for count in counts)
        rates[name, backend, threads][spheres] = entry["rays_per_second"] / 1e6
    most = max(threads for _, _, threads in rates)
    tables = [rates_table(rates, {1, most}), threshold_table(rates, lab.backends)]
    return Section(
        "Google Benchmark", METHOD, [" ".join(["microbenchmarks", *flags])], tables=tables
    )
