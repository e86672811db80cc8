#!/usr/bin/env bash
# usage: spills.sh OFFZE GPU BUNDLE...
# Fails if Intel's current compiler gives a kernel of the bundles spills or private memory on that
# GPU. It leaves out the kernels that only a CPU runs, whose names have "_alone".
set -euo pipefail
offze=$1 gpu=$2
if [ ! -x "${OFFZE_TEST_INTEL_DIR:-/nonexistent}/bin/ocloc" ]; then
    echo "skipped: OFFZE_TEST_INTEL_DIR does not name a folder from test/intel/fetch_driver.sh"
    exit 77
fi
PATH=$OFFZE_TEST_INTEL_DIR/bin:$PATH
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

for bundle in "${@:3}"; do
    "$offze" compile "$bundle" --no-native --intel "$gpu" -o "$work/with_image.offze"
    strings -n 1 "$work/with_image.offze"
done | awk '
    /^  - name:/ { name = $3 }
    $1 == "simd_size:" { print name, "SIMD", $2; kernels++ }
    $1 ~ /^(spill|private)_size:$/ && name !~ /_alone/ { print name, $1, $2; faults++ }
    END { exit faults || !kernels }'
