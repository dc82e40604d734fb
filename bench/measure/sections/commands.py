from pathlib import Path
from statistics import median

from ..lab import Lab
from ..record import Section, number
from ..runs import Run, in_turn, ratios, run, typical

METHOD = """
Whole commands that write a PNG, in milliseconds on one thread → on {threads}. "Other" is what the
statistics leave out: starting and ending the process. "Outside tracing" is the share of the
one-thread time that is not rendering. "Serial share" is the part of the one-thread time that the
other threads did not shorten outside tracing, by Amdahl's law: it caps the whole command's speed-up
on any number of cores at its inverse.
"""

PARTS = "load", "build", "render", "write", "other", "wall"


def with_other(found: Run) -> Run:
    counted = sum(found[f"{part}_seconds"] for part in PARTS[:4])
    return found | {"other_seconds": found["wall_seconds"] - counted}


def outside_tracing(found: Run) -> float:
    return found["wall_seconds"] - found["render_seconds"]


def serial_share(one: Run, many: Run, threads: int) -> float:
    """Solves many = serial + (one - serial) / threads."""
    serial = (threads * outside_tracing(many) - outside_tracing(one)) / (threads - 1)
    return min(max(serial, 0), outside_tracing(one)) / one["wall_seconds"]


def row(lab: Lab, name: str, scene: str | Path, *options: str) -> list[str]:
    options = lab.pick(options, ("--size", "64x48", "--samples", "1"))
    commands = [
        [
            "env",
            f"OMP_NUM_THREADS={n}",
            *lab.render(scene, *options, "--threads", n, output="picture.png"),
        ]
        for n in (1, lab.threads)
    ]
    one, many = in_turn(lab.rounds(3), commands, lambda command: with_other(run(command)))
    times = (
        " → ".join(f"{1000 * typical(runs, part + '_seconds'):,.1f}" for runs in (one, many))
        for part in PARTS
    )
    outside = median(outside_tracing(found) / found["wall_seconds"] for found in one)
    serial = median(serial_share(*pair, lab.threads) for pair in zip(one, many))
    speed_up = median(ratios(one, many, "wall_seconds"))
    return [name, *times, f"{number(speed_up)}×", f"{outside:.1%}", f"{serial:.1%}"]


def measure(lab: Lab) -> Section:
    """where whole commands spend their time, and their serial shares"""
    title = "Whole commands"
    if lab.threads < 2:
        return Section(title, "Not measured: it needs two cores.")
    atoms, spheres = lab.pick((1_000_000, 10_000_000), (10_000, 50_000))
    head = ["Input", "Load", "Build", "Render", "Write", "Other", "Whole", "Speed-up"]
    table = [
        [*head, "Outside tracing", "Serial share"],
        row(lab, "`demo:shadows`", "demo:shadows"),
        row(lab, "`demo:diffuse`", "demo:diffuse"),
        row(lab, "`demo:weekend --samples 16`", "demo:weekend", "--samples", "16"),
        row(lab, f"a dump of {atoms:,} atoms, `--samples 4`", lab.dump(atoms), "--samples", "4"),
        row(lab, f"`cloud-{spheres}`", lab.workload(f"cloud-{spheres}")),
    ]
    command = "OMP_NUM_THREADS=N spherule render INPUT --threads N -o picture.png --stats -"
    return Section(title, METHOD.format(threads=lab.threads), [command], tables=[table])
