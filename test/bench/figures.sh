#!/bin/bash
# figures.sh [BUILD] prints the figures that are not a contest, for the device that OFFZE_DEVICE
# selects. It needs valgrind and binutils.
set -euo pipefail

launches=100
build=${1:-build}
bench=$build/bin/offze-bench
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# Prints what liboffze itself did over so many launches: its instructions, its calls into Level
# Zero, its calls to allocate, and the instructions of the C library functions that every
# launch called.
profile() {
    valgrind -q --tool=callgrind --compress-strings=no --compress-pos=no \
        --callgrind-out-file="$work/profile" "$bench" --launches "$1"
    awk -F '[= ]' -v often=$((launches - 1)) '
        /^ob=/ { ours = /liboffze\.so/ }
        /^cob=/ { callee_object = $0 }
        /^cfn=/ { callee = $2 }
        /^calls=/ {
            count = $2
            getline # the cost of the call, which belongs to the callee
            if (ours && callee_object ~ /libze_/) ze += count
            # A call through a stub of the linker has no object.
            if (ours && callee_object ~ /libc\.so|\?\?\?/ && count >= often) libc += $2
            if (ours && callee ~ /^(malloc|calloc|realloc|aligned_alloc|strdup)/) allocations += count
            callee_object = ""
            next
        }
        ours && /^[0-9]/ { own += $2 }
        END { print own + 0, ze + 0, allocations + 0, libc + 0 }' "$work/profile"
}

# The difference of two runs leaves out starting and ending.
steady_launch() {
    local short long
    short=$(profile $launches)
    long=$(profile $((2 * launches)))
    awk -v n=$launches '{
        printf "per launch: %.0f instructions in liboffze and %.0f in its calls to libc, ",
            ($5 - $1) / n, ($8 - $4) / n
        printf "%.2f Level Zero calls, %.2f allocations\n", ($6 - $2) / n, ($7 - $3) / n
    }' <<<"$short $long"
}

# The median of 11 whole processes, with warm caches.
first_result() {
    local start problem
    if ! problem=$("$bench" --first "$1" 2>&1); then
        echo "start to first result, $1: none (${problem##*offze-bench: })"
        return
    fi
    for _ in {1..11}; do
        start=$(date +%s%N)
        "$bench" --first "$1"
        echo $((($(date +%s%N) - start) / 1000000))
    done | sort -n | sed -n "6s/.*/start to first result, $1: & ms/p"
}

# Of 11 processes. A wrong result fails the script only at its end, since capture mode gives no other.
first_use() {
    for _ in {1..11}; do
        "$bench" --first-use "$1" || touch "$work/failed"
    done 2>"$work/problems" | sort -n -k 3 | awk '{ time[NR] = $3 }
        NR == 11 { print $1, $2, time[6], "ms, from", time[1], "to", time[11] }'
    sort -u "$work/problems"
}

strip -o "$work/stripped.so" "$build/lib/liboffze.so"
echo "stripped liboffze.so: $(stat -c %s "$work/stripped.so") bytes"
if command -v valgrind >/dev/null; then
    steady_launch
else
    echo "per launch: skipped, since valgrind is not installed"
fi
for contestant in offze pocl sycl cuda; do
    first_result $contestant
done
for name in reduce scan sort; do
    first_use $name
done
[ ! -e "$work/failed" ]
