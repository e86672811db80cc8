#!/usr/bin/env bash
# usage: count.sh BUILD GPU [FOLDER]
# Prints the instructions that the host runs for each step on Intel's current driver as that GPU.
# With FOLDER, callgrind's profiles stay there as STEP.SIDE. docs/performance.md has the method.
set -euo pipefail
[ $# -ge 2 ] || { sed -n '2s/^# //p' "$0" >&2 && exit 2; }
build=$1 gpu=$2
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
profiles=${3:-$work}
mkdir -p "$profiles"

# count PROGRAM SIDE...
count() {
    START_UNDER="valgrind -q --tool=callgrind --instr-atstart=no --callgrind-out-file=$work/part" \
        "$(dirname "$0")/../capture.sh" --current "$gpu" "$build/bin/$1" "${@:2}" >&2 || return
    local part step side repeats total
    for part in "$work"/part.? "$work"/part.??; do
        [ -e "$part" ] || continue
        read -r step side repeats < <(sed -n 's/^desc: Trigger: Client Request: //p' "$part")
        total=$(sed -n 's/^totals: //p' "$part")
        echo "$step $side $((total / repeats))"
        mv "$part" "$profiles/$step.$side"
    done
}

# Each side of DPC++ has its own process, since not every one starts on every GPU.
count_dpcpp() {
    local side
    if [ ! -x "$build/bin/intel_cost_dpcpp" ]; then
        echo "skipped: DPC++, since icpx was not found at build time" >&2
        return
    fi
    for side in dpcpp dpcpp_buffers dpcpp_changing dpcpp_loops; do
        count intel_cost_dpcpp $side || echo "skipped: $side, which does not run as $gpu" >&2
        rm -f "$work"/part*
    done
}

count intel_cost >"$work/counts"
count intel_cost_cuda >>"$work/counts"
count_dpcpp >>"$work/counts"
awk '
    function shown(count) { return count ? count : "-" }
    function ratio(count, raw) { return count ? sprintf("%.3f", count / raw) : "-" }
    {
        sub(/_(events|list_waits|changing|loops)$/, "", $2)
        if (!seen[$1]++) steps[++step_count] = $1
        if (!count[$1, $2] || $3 < count[$1, $2]) count[$1, $2] = $3
    }
    END {
        row = "%-20s %8s %8s %6s %8s %6s %8s %8s %8s\n"
        printf row, "step", "raw", "offze", "ratio", "buffers", "ratio", "CUDA", "DPC++", "buffers"
        for (i = 1; i in steps; i++) {
            step = steps[i]; raw = count[step, "raw"]
            pointers = count[step, "offze"]; buffers = count[step, "offze_buffers"]
            printf row, step, raw, pointers, ratio(pointers, raw),
                shown(buffers), ratio(buffers, raw), shown(count[step, "cuda"]),
                shown(count[step, "dpcpp"]), shown(count[step, "dpcpp_buffers"])
        }
    }' "$work/counts"
