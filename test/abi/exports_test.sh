#!/bin/bash
# Usage: exports_test.sh NM LIBRARY HEADER...
# The library exports exactly the functions that the headers declare.
set -euo pipefail
nm=$1 library=$2
shift 2

declared=$(cat "$@" | tr '\n' ' ' | grep -oE 'OFFZE_API [a-z][^(;#]*\(' |
    sed -E 's/.*[ *]([a-z_0-9]+)\($/\1/' | sort)
exported=$("$nm" --dynamic --defined-only "$library" | awk '$2 != "A" { print $3 }')

diff --label declared --label exported -u <(echo "$declared") <(cut -d@ -f1 <<<"$exported" | sort)
