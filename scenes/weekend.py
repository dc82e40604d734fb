#!/usr/bin/env python3
"""Prints weekend.json: the cover of Peter Shirley's Ray Tracing in One Weekend."""

import json
import math
import random

Json = dict[str, object]

SETUP: Json = {
    "version": 1,
    "image": {"width": 1200, "height": 675, "samples": 100, "transfer": "gamma2"},
    "camera": {
        "position": [13, 2, 3],
        "look_at": [0, 0, 0],
        "fov": 20,
        "aperture": 0.105,
        "focus_distance": 10,
    },
    "bounces": 50,
    "sky": {"bottom": [1, 1, 1], "top": [0.5, 0.7, 1]},
}
GLASS: Json = {"type": "glass", "ior": 1.5}


def sphere(center: list[float], radius: float, material: Json) -> Json:
    return {"center": center, "radius": radius, "material": material}


def random_material(rng: random.Random) -> Json:
    choice = rng.random()
    if choice < 0.8:
        color = [round(rng.random() * rng.random(), 3) for _ in range(3)]
        return {"type": "diffuse", "color": color}
    if choice < 0.95:
        color = [round(0.5 + rng.random() / 2, 3) for _ in range(3)]
        return {"type": "metal", "color": color, "fuzz": round(rng.random() / 2, 3)}
    return GLASS


def spheres(rng: random.Random) -> list[Json]:
    result = [
        sphere([0, -1000, 0], 1000, {"type": "diffuse", "color": [0.5, 0.5, 0.5]}),
        sphere([0, 1, 0], 1, GLASS),
        sphere([-4, 1, 0], 1, {"type": "diffuse", "color": [0.4, 0.2, 0.1]}),
        sphere([4, 1, 0], 1, {"type": "metal", "color": [0.7, 0.6, 0.5]}),
    ]
    for a in range(-11, 11):
        for b in range(-11, 11):
            center = [round(a + 0.9 * rng.random(), 3), 0.2, round(b + 0.9 * rng.random(), 3)]
            if math.dist(center, [4, 0.2, 0]) > 0.9:
                result.append(sphere(center, 0.2, random_material(rng)))
    return result


def main() -> None:
    print("{")
    for key, value in SETUP.items():
        print(f'  "{key}": {json.dumps(value)},')
    print('  "spheres": [')
    print(",\n".join(f"    {json.dumps(item)}" for item in spheres(random.Random(1))))
    print("  ]\n}")


if __name__ == "__main__":
    main()
