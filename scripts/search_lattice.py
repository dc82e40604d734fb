#!/usr/bin/env python3
"""Prints the multipliers of simd/formulas/sampler.h. Needs numpy.

The search goes component by component (Cools, Kuo and Nuyens 2006), but a pair at a time. It
scores a candidate by the lattice's P2 error at every power of two, each relative to the best
candidate's at that size, so that the sequence is good wherever a render stops.
"""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]

PAIRS = 12
CANDIDATES = 3000
SIZES = [1 << m for m in range(2, 17)]


def kernel(multiplier: int, size: int) -> Floats:
    """The second Bernoulli polynomial, scaled, at one coordinate of every point."""
    x = (np.arange(size, dtype=np.int64) * (multiplier % size) % size) / size
    result: Floats = 2 * np.pi**2 * (x * x - x + 1 / 6)
    return result


def pair_kernel(first: int, partner: int, size: int, weight: float) -> Floats:
    result: Floats = (1 + weight * kernel(first, size)) * (
        1 + weight * kernel(first * partner, size)
    )
    return result


def best(candidates: list[int], errors: list[list[float]]) -> int:
    relative = np.array(errors) / np.min(errors, axis=0)
    return candidates[int(np.argmin((relative**2).mean(axis=1)))]


def main() -> None:
    random = np.random.default_rng(1)

    def draw(count: int) -> list[int]:
        return [int(value) | 1 for value in random.integers(0, 1 << 32, count)]

    candidates = draw(4 * CANDIDATES)
    partner = best(
        candidates, [[pair_kernel(1, c, n, 1).mean() - 1 for n in SIZES] for c in candidates]
    )
    print(f"partner: {partner:#010x}")

    products = {n: pair_kernel(1, partner, n, 0.3) for n in SIZES}
    print(f"{1:#010x},")
    for pair in range(1, PAIRS):
        weight = 0.3 * 0.7 ** (pair - 1)
        candidates = draw(CANDIDATES)
        errors = [
            [(products[n] * pair_kernel(c, partner, n, weight)).mean() - 1 for n in SIZES]
            for c in candidates
        ]
        chosen = best(candidates, errors)
        print(f"{chosen:#010x},", flush=True)
        for n in SIZES:
            products[n] *= pair_kernel(chosen, partner, n, weight)


if __name__ == "__main__":
    main()
