#!/usr/bin/env bash
# Usage: check_exports.sh LIBRARY HEADER
# The library exports the functions that the header declares: all of them and nothing else.
set -euo pipefail

declared=$(grep -oE '\bspherule_[a-z0-9_]+\(' "$2" | tr -d '(' | sort -u)
exported=$(nm --dynamic --defined-only "$1" | awk '{print $3}' | sort)
diff --unified=0 --label declared --label exported <(echo "$declared") <(echo "$exported")
