import os
import shutil

from .. import charts
from ..lab import Lab
from ..record import Section, number
from ..runs import Run, run_with_memory, typical

METHOD = """
The `cloud` workload from `.npy`, with the file in the page cache, on {backend} and {threads}
threads; medians of three runs, but one run for 100,000,000.
Memory is the peak resident size of the whole process.
"""


def fits(lab: Lab, count: int) -> bool:
    """The generated file, cached, and the process, with room to spare."""
    memory = os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES")
    return 80 * count < memory and 32 * count < shutil.disk_usage(lab.scratch).free


def measure_count(lab: Lab, count: int) -> Run:
    command = lab.render(lab.workload(f"cloud-{count}"))
    runs = [run_with_memory(command) for _ in range(lab.rounds(3 if count < 100_000_000 else 1))]
    keys = "load_seconds", "build_seconds", "render_seconds", "wall_seconds"
    return {key: typical(runs, key) for key in (*keys, "mrays_per_second", "peak_bytes")}


def row(count: int, found: Run) -> list[str]:
    times = (found[f"{part}_seconds"] for part in ("load", "build", "render", "wall"))
    rest = found["mrays_per_second"], found["peak_bytes"] / 1e6
    per_sphere = number(found["peak_bytes"] / count) if count >= 100_000 else ""
    return [f"{count:,}", *map(number, times), *map(number, rest), per_sphere]


def measure(lab: Lab) -> Section:
    """time and memory from 10 to 100,000,000 spheres"""
    wanted = [10**power for power in range(1, lab.pick(9, 6))]
    found = {count: measure_count(lab, count) for count in wanted if fits(lab, count)}

    def line(key: str) -> list[float]:
        return [one[key] for one in found.values()]

    panels = {
        "Nanoseconds for a ray": {"ray": [1000 / rate for rate in line("mrays_per_second")]},
        "Seconds": {part: line(f"{part}_seconds") for part in ("render", "build", "load")},
        "Peak memory in MB": {"memory": [size / 1e6 for size in line("peak_bytes")]},
    }
    charts.cost(list(found), panels, lab.out / "cost.svg")

    head = ["Spheres", "Load, s", "Build, s", "Render, s", "Whole command, s", "Mray/s"]
    table = [[*head, "Peak, MB", "Bytes a sphere"], *(row(*pair) for pair in found.items())]
    method = METHOD.format(backend=lab.backends[-1], threads=lab.threads)
    for count in sorted(set(wanted) - set(found)):
        method += f" {count:,} spheres were not measured, for lack of memory or disk."
    command = "time -f %M spherule render cloud-N.json -o picture.pfm --stats -"
    return Section("Cost against sphere count", method, [command], [], [table], ["cost.svg"])
