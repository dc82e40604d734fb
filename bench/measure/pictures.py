"""Comparing the pictures that timed programs drew."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from .runs import MeasureError

Picture = NDArray[np.float64]


def read(path: Path) -> Picture:
    """A colour PFM file, as rows by columns by channels."""
    _, size, scale, data = path.read_bytes().split(b"\n", 3)
    width, height = map(int, size.split())
    values = np.frombuffer(data, "<f4" if float(scale) < 0 else ">f4")
    return values.reshape(height, width, 3).astype(np.float64)


def block_means(picture: Picture, side: int) -> Picture:
    rows, columns = picture.shape[0] // side, picture.shape[1] // side
    blocks = picture[: rows * side, : columns * side].reshape(rows, side, columns, side, 3)
    means: Picture = blocks.mean(axis=(1, 3, 4))
    return means


def check_agreement(ours: Path, theirs: Path, samples: int) -> tuple[float, float]:
    """Gives both mean pixels. Refuses pictures that differ by more than noise can explain, as a
    whole or in any block. Samples between 0 and 1 have a standard deviation of at most 0.5."""
    first, second = read(ours), read(theirs)
    if first.shape != second.shape:
        raise MeasureError(f"{ours.name} and {theirs.name} differ in size")
    difference = first - second
    for gap, pixels in (
        (abs(difference.mean()), difference.size // 3),
        (abs(block_means(difference, 20)).max(), 20 * 20),
    ):
        if not gap <= 5 * 0.5 / (pixels * samples) ** 0.5:
            raise MeasureError(
                f"{ours.name} and {theirs.name} differ by {gap:.4f} over {pixels} pixels"
            )
    return float(first.mean()), float(second.mean())


def worst_error(picture: Picture, reference: Picture) -> float:
    """The RMS error of the worst twentieth of the 16 x 16 blocks."""
    squares = np.sort(block_means((picture - reference) ** 2, 16), axis=None)
    return float(squares[-max(squares.size // 20, 1) :].mean() ** 0.5)
