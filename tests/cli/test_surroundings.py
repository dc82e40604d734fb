"""What a shell or a scheduler may have done to the process: streams and limits."""

import json
import os
import resource
import unittest
from pathlib import Path

from harness import SANITIZED, TINY, CommandTest


class Streams(CommandTest):
    def test_a_render_outlives_the_reader_of_its_messages(self):
        reader, writer = os.pipe()
        os.close(reader)
        self.spherule(f"render {self.write_trajectory()} {TINY} -o a.pfm", stderr=writer)
        self.assert_same(Path("a.pfm").read_bytes(), self.picture(f"run.xyz {TINY}"))
        result = self.spherule(f"render demo:diffuse {TINY} --stats -", 1, stdout=writer)
        self.assertIn("standard output", result.stderr)
        os.close(writer)
