#!/bin/bash
# Usage: runtime_exports.sh NM LIBRARY HEADER_FOLDER
# The library exports exactly the functions that the headers declare.
set -euo pipefail

declared=$(sed -nE 's/^(cudaError_t|const char|int|void) \*?([A-Za-z_0-9]+)\(.*/\1 \2/p' \
    "$3/cuda_runtime_api.h" "$3/detail/launch.h" | awk '{ print $NF }' | sort)
exported=$("$1" --dynamic --defined-only "$2" | awk '$2 != "A" { print $3 }')

diff --label declared --label exported -u <(echo "$declared") <(cut -d@ -f1 <<<"$exported" | sort)
