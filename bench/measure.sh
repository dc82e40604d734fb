#!/usr/bin/env bash
# Usage: bench/measure.sh --build DIR [SECTION]... [OPTION]...
# What scripts/results does once it has built, for a build folder of your own.
# Debian's NumPy, Matplotlib and ASE belong to Debian's own Python; set PYTHON for another.
PYTHONPATH=$(dirname "$0") exec "${PYTHON:-/usr/bin/python3}" -m measure "$@"
