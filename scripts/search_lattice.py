#!/usr/bin/env python3
"""Prints the multipliers of simd/formulas/sampler.h. Needs numpy.

A lattice of 2^m points depends on a multiplier's low m bits alone, so a beam search grows each
multiplier from its lowest bit up. It scores the P2 error at every power of two, relative to the
best candidate's at that size, so that the sequence is good wherever a render stops.
"""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]

PAIRS = 12
SEARCHED_BITS = 18
BEAM = 96


def kernel(multiplier: int, size: int) -> Floats:
    """The second Bernoulli polynomial, scaled, at one coordinate of every point."""
    x = (np.arange(size, dtype=np.int64) * (multiplier % size) % size) / size
    result: Floats = 2 * np.pi**2 * (x * x - x + 1 / 6)
    return result


def pair_kernel(first: int, partner: int, size: int) -> Floats:
    a, b = kernel(first, size) / 3, kernel(first * partner, size) / 3
    return np.asarray(a + b + a * b, dtype=np.float64)


def search(error_at: Callable[[int], Callable[[int], float]], random: np.random.Generator) -> int:
    scores = {1: 0.0}
    for bit in range(1, SEARCHED_BITS):
        error = error_at(2 << bit)
        errors = {low + high: error(low + high) for low in scores for high in (0, 1 << bit)}
        least = min(errors.values())
        scores = {c: scores[c % (1 << bit)] + (e / least) ** 2 for c, e in errors.items()}
        scores = dict(sorted(scores.items(), key=lambda item: item[1])[:BEAM])
    high_bits = int(random.integers(1 << (32 - SEARCHED_BITS)))
    return high_bits << SEARCHED_BITS | next(iter(scores))


def plane_error(size: int) -> Callable[[int], float]:
    return lambda partner: float(pair_kernel(1, partner, size).mean())


def next_multiplier(chosen: list[int], partner: int, random: np.random.Generator) -> int:
    """The one least correlated with the earlier pairs, above all the first and the latest ones."""

    def error_at(size: int) -> Callable[[int], float]:
        earlier = sum(
            (0.7**index + 0.7 ** (len(chosen) - 1 - index)) * pair_kernel(other, partner, size)
            for index, other in enumerate(chosen)
        )
        return lambda candidate: float((earlier * pair_kernel(candidate, partner, size)).mean())

    return search(error_at, random)


def main() -> None:
    random = np.random.default_rng(1)
    partner = search(plane_error, random)
    chosen = [1]
    while len(chosen) < PAIRS:
        chosen.append(next_multiplier(chosen, partner, random))
    print(f"partner: {partner:#010x}")
    print(", ".join(f"{multiplier:#010x}" for multiplier in chosen))


if __name__ == "__main__":
    main()
