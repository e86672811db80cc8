#!/usr/bin/env bash
# usage: compare.sh BUILD GPU
# Prints what Intel's current compiler makes of the benchmark's plain kernels for that GPU: through
# offze, and from the same source through its own front end. docs/performance.md has the method.
set -euo pipefail
[ $# = 2 ] || { sed -n '2s/^# //p' "$0" >&2 && exit 2; }
offze=$1/bin/offze gpu=$2 root=$(dirname "$0")/../..
PATH=${OFFZE_TEST_INTEL_DIR:?must name a folder from fetch_driver.sh}/bin:$PATH
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

"$offze" compile "$root/test/bench/plain.cl" --no-native --intel "$gpu" -o "$work/ours.offze"
"$offze" inspect "$work/ours.offze" --extract 1 -o "$work/ours.bin"
ocloc compile -q -file "$root/test/bench/plain.cl" -device "$gpu" -out_dir "$work" -output theirs \
    -output_no_suffix -options "-w -cl-std=CL3.0 -I $root/include"

# Prints each kernel's name, SIMD width, spilled bytes and bytes of code.
describe() {
    local name rest
    strings -n 1 "$1" | awk '
        $1 == "-" && $2 == "name:" && /^  -/ { name = $3 }
        $1 == "simd_size:" { simd[name] = $2 }
        $1 == "spill_size:" { spill[name] = $2 }
        END { for (name in simd) if (name !~ /^Intel_/) print name, simd[name], spill[name] + 0 }' |
        sort |
        while read -r name rest; do
            echo "$name $rest $(readelf -sW "$1" | awk -v name="$name" '$8 == name { print $3 }')"
        done
}

join <(describe "$work/ours.bin") <(describe "$work/theirs.bin") | awk '
    BEGIN {
        row = "%-16s %5s %5s %6s %6s %7s %7s %6s\n"
        printf row, "kernel", "SIMD", "peer", "spill", "peer", "code", "peer", "ratio"
    }
    { printf row, $1, $2, $5, $3, $6, $4, $7, sprintf("%.2f", $4 / $7) }'
