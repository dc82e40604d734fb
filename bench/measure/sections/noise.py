from math import ceil, log

from .. import pictures
from ..lab import SOURCE, Lab
from ..record import Figure, Section, number
from ..runs import Command, in_turn, ratios, run, typical

METHOD = """
The last frame of `{scene}` with the default look, at {size}. Error is measured against
{reference:,} samples of another seed, as the RMS of linear values over the worst twentieth of the
16×16 blocks. Uniform sampling is given the count at which its error equals that of `--noise`,
interpolated between counts a factor of 2 apart. The ratio is of tracing times.
"""

TRAJECTORY = "scenes/impact.lammpstrj.gz"


def samples_for(error: float, errors: dict[int, float]) -> int:
    """`errors` is by powers of two, and the last is the first that is low enough."""
    high = max(errors)
    if high // 2 not in errors:
        return high
    above, below = errors[high // 2], errors[high]
    return ceil(high / 2 * 2 ** min(log(above / error) / log(above / below), 1))


def measure(lab: Lab) -> Section:
    """--noise against uniform sampling"""
    size, most = lab.pick(("320x240", 4096), ("64x48", 512))

    def render(*options: str | float) -> Command:
        return lab.render(SOURCE / TRAJECTORY, "--frames=-1", "--size", size, *options)

    def picture_of(command: Command) -> pictures.Picture:
        run(command)
        return pictures.read(lab.scratch / "picture.pfm")

    reference = picture_of(render("--samples", most, "--seed", 12345))
    errors: dict[int, float] = {}
    figures = []
    for level in lab.pick([0.01, 0.005], [0.02]):
        adaptive = render("--samples", most, "--noise", level)
        error = pictures.worst_error(picture_of(adaptive), reference)
        while not errors or (errors[max(errors)] > error and max(errors) < most):
            count = 2 * max(errors, default=4)
            errors[count] = pictures.worst_error(picture_of(render("--samples", count)), reference)
        samples = samples_for(error, errors)
        ours, uniform = in_turn(lab.rounds(3), [adaptive, render("--samples", samples)], run)
        times = " against ".join(
            number(typical(runs, "render_seconds")) for runs in (ours, uniform)
        )
        note = f"error {error:.4f}, as with {samples} samples everywhere; {times} s"
        speed = ratios(uniform, ours, "render_seconds")
        figures.append(
            Figure(f"`--noise {level}` over uniform sampling", speed, at_least=1.5, note=note)
        )

    method = METHOD.format(scene=TRAJECTORY, size=size.replace("x", "×"), reference=most)
    command = f"spherule render {TRAJECTORY} --frames=-1 --size {size} --samples N [--noise LEVEL]"
    return Section("Sampling to a noise level", method, [command], figures)
