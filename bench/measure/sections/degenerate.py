from statistics import median

from ..lab import Lab
from ..record import Section, number
from ..runs import in_turn, ratios, run, typical

METHOD = """
Scenes that defeat simple trees, each of {count:,} spheres, on {backend} and {threads} threads.
They should cost about what the uniform cloud does; the ratios are to its times in the same round.
"""

SCENES = {
    "cloud": "uniform in a cube",
    "flat": "all in one plane",
    "collinear": "all on one line",
    "coincident": "all the same sphere",
    "ground": "the cloud on a giant sphere",
    "radii": "radii that differ 1000-fold",
    "clumped": "clumps of mixed radii",
}


def measure(lab: Lab) -> Section:
    """flat, collinear, coincident and other hard scenes"""
    count = lab.pick(1_000_000, 5000)
    commands = [lab.render(lab.workload(f"{kind}-{count}")) for kind in SCENES]
    found = in_turn(lab.rounds(3), commands, run)
    table = [
        [
            "Workload",
            "Spheres",
            "Build, s",
            "Of the cloud's",
            "Render, s",
            "Of the cloud's",
            "Mray/s",
        ]
    ]
    for (kind, description), runs in zip(SCENES.items(), found):
        row = [f"`{kind}`", description]
        for key in "build_seconds", "render_seconds":
            row += number(typical(runs, key)), number(median(ratios(runs, found[0], key))) + "×"
        table.append([*row, number(typical(runs, "mrays_per_second"))])
    method = METHOD.format(count=count, backend=lab.backends[-1], threads=lab.threads)
    command = f"spherule render WORKLOAD-{count}.json -o picture.pfm --stats -"
    return Section("Degenerate scenes", method, [command], tables=[table])
