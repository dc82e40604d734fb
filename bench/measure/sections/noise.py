from math import ceil, log

from .. import pictures
from ..lab import SOURCE, Lab
from ..record import Figure, Section
from ..runs import Command, against, in_turn, ratios, run, typical

TRAJECTORY = "scenes/impact.lammpstrj.gz"

METHOD = f"""
The last frame of `{TRAJECTORY}` with the default look. Error is measured against a reference of
another seed, as the RMS of linear values over the worst twentieth of the 16×16 blocks; the
reference's own noise adds to both sides alike. Uniform sampling is given the count at which its
error equals that of `--noise`, interpolated between counts a factor of 2 apart. The ratio is of
tracing times.
"""

CAP = 4096

# The size, the level and the reference's samples. The first size is the default.
CASES = [("1280x960", 0.01, 256), ("640x480", 0.005, 512)]


def samples_for(error: float, errors: dict[int, float]) -> int:
    """`errors` is by powers of two, and the last is the first that is low enough."""
    high = max(errors)
    if high // 2 not in errors:
        return high
    above, below = errors[high // 2], errors[high]
    return ceil(high / 2 * 2 ** min(log(above / error) / log(above / below), 1))


def compare(lab: Lab, size: str, level: float, reference_samples: int) -> Figure:
    def render(*options: str | float) -> Command:
        return lab.render(SOURCE / TRAJECTORY, "--frames=-1", "--size", size, *options)

    def picture_of(command: Command) -> pictures.Picture:
        run(command)
        return pictures.read(lab.scratch / "picture.pfm")

    reference = picture_of(render("--samples", reference_samples, "--seed", 12345))
    adaptive = render("--samples", CAP, "--noise", level)
    error = pictures.worst_error(picture_of(adaptive), reference)
    errors: dict[int, float] = {}
    while not errors or (errors[max(errors)] > error and max(errors) < CAP):
        count = 2 * max(errors, default=4)
        errors[count] = pictures.worst_error(picture_of(render("--samples", count)), reference)
    samples = samples_for(error, errors)

    ours, uniform = in_turn(lab.rounds(3), [adaptive, render("--samples", samples)], run)
    return Figure(
        f"`--noise {level}` over uniform sampling, at {size.replace('x', '×')}",
        ratios(uniform, ours, "render_seconds"),
        at_least=1.5,
        note=f"{against(ours, uniform, 'render_seconds')}; "
        f"error {error:.4f}, as with {samples} samples everywhere; "
        f"{typical(uniform, 'rays') / typical(ours, 'rays'):.2f} times fewer rays; "
        f"reference of {reference_samples} samples",
    )


def measure(lab: Lab) -> Section:
    """--noise against uniform sampling"""
    figures = [compare(lab, *case) for case in lab.pick(CASES, [("64x48", 0.02, 256)])]
    command = f"spherule render {TRAJECTORY} --frames=-1 --size WxH --samples N [--noise LEVEL]"
    return Section("Sampling to a noise level", METHOD, [command], figures)
