"""The demos against published pictures, which are not ours to ship: ../shared/reference."""

import json
import unittest
from pathlib import Path

from harness import SANITIZED, SOURCE, CommandTest, read_png

REFERENCE = SOURCE.parent / "shared" / "reference"


@unittest.skipUnless(REFERENCE.is_dir(), f"{REFERENCE} is absent")
class References(CommandTest):
    def assert_matches(self, line, name):
        self.spherule(f"render {line} --no-antialias --samples 1 -o out.png")
        difference = abs(read_png("out.png") - read_png(REFERENCE / name)).max(axis=2)
        self.assertGreaterEqual((difference <= 1).mean(), 0.999)

    def test_shadows(self):
        self.assert_matches("demo:shadows", "shadows.png")

    def test_reflections(self):
        scene = json.loads((SOURCE / "scenes/shadows.json").read_text())
        for name, share in dict(red=0.2, green=0.4, blue=0.3, yellow=0.5).items():
            scene["materials"][name]["reflective"] = share
        Path("scene.json").write_text(json.dumps({**scene, "sky": [0, 0, 0], "bounces": 3}))
        self.assert_matches("scene.json", "reflections.png")

    def test_diffuse(self):
        self.spherule("render demo:diffuse" + (" --samples 32" if SANITIZED else ""))
        # The reference's author truncated where we round.
        difference = read_png("diffuse.png") - (read_png(REFERENCE / "diffuse.png") + 0.5)
        blocks = abs(difference.reshape(30, 16, 40, 16, 3).mean(axis=(1, 3)))
        self.assertLessEqual(blocks.mean(), 0.35)
        self.assertLessEqual(blocks.max(), 3)
