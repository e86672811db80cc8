#!/usr/bin/env bash
# usage: run.sh OFFZE COMPARE FIRST COUNT [CSMITH OPTION...]
# Has Csmith write COUNT programs from the seed FIRST on, and compares what each gives on the device,
# compiled with and without -g, with what the host's compiler makes it give. COMPARE is test_random.
# A program that takes the host over a second is passed over, and another takes its place.
set -euo pipefail
[ $# -ge 4 ] || { sed -n '2s/^# //p' "$0" >&2 && exit 2; }
here=$(dirname "$(realpath "$0")") offze=$(realpath "$1") compare=$(realpath "$2")
headers=/usr/include/csmith
if ! command -v csmith >/dev/null || [ ! -e $headers/safe_math.h ]; then
    echo "skipped: csmith and libcsmith-dev are not installed"
    exit 77
fi
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

compared=0 failed=0
for ((seed = $3; compared < $4; seed++)); do
    # OpenCL compares a global address with a private one only if one of them has been made generic.
    csmith --seed $seed --no-argc "${@:5}" |
        sed -E 's/([!=]=) &/\1 (void *)\&/g; s/\(&(([^ ()[]|\[[^]]*\])+ [!=]=)/((void *)\&\1/g
                s/, &([^ (){},]+\)+ [!=]=)/, (void *)\&\1/g' >program.cl
    "${CC:-cc}" -w -O0 -fsigned-char -I"$here" -I"$here/.." -I$headers "$here/../expect.c" \
        -x c program.cl -o host -lm
    timeout 1 ./host >program.offze.expected || continue
    compared=$((compared + 1))
    for debug in "" -g; do
        "$offze" compile -w --no-native -cl-std=CL3.0 $debug -I"$here" -I$headers program.cl \
            -o program.offze >log 2>&1 && "$compare" program.offze >log 2>&1 && continue
        echo "seed $seed $debug: $(grep -v '^\[' log | head -n 3)"
        failed=$((failed + 1))
    done
done
echo "$compared programs, with and without -g: $failed failed"
[ $failed = 0 ]
