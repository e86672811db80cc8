#!/usr/bin/env bash
# Shows that strict mode has teeth: takes one safeguard at a time out of a copy of the library, and
# requires the suite to notice. It runs only a few of the suite's programs, which is enough.
set -euo pipefail

topics=(memory queue buffer)
root=$(cd "$(dirname "$0")/../.." && pwd)
copy=$(mktemp -d)
trap 'rm -rf "$copy"' EXIT
log=$copy/log

give_up() {
    tail -n 40 "$log"
    echo "mutations: $1" >&2
    exit 1
}

build() {
    cmake --build "$copy/build" --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}" \
        --target ze_offze_cpu "${topics[@]/#/test_runtime_}" >"$log" 2>&1 ||
        give_up "the copy does not build"
}

suite_passes() {
    for topic in "${topics[@]}"; do
        OFFZE_DEVICE=cpu OFFZE_STRICT=1 OFFZE_STRICT_PROFILE=mixed \
            timeout 300 "$copy/build/bin/test_runtime_$topic" || return 1
    done
} >"$log" 2>&1

# without SAFEGUARD FILE SED-SCRIPT EVIDENCE: the suite must fail, and say something like EVIDENCE.
without() {
    sed "$3" "$root/$2" >"$copy/$2"
    if cmp -s "$root/$2" "$copy/$2"; then
        give_up "the patch that takes out the $1 no longer applies to $2"
    fi
    build
    # A case that fails may leave a queue held, which the next then waits for.
    if OFFZE_TEST_PATIENCE=2 suite_passes; then
        give_up "the suite passes without the $1"
    fi
    evidence=$(grep -m 1 -E "$4" "$log") || give_up "without the $1, the suite fails for another reason"
    echo "without the $1: $evidence"
    cp "$root/$2" "$copy/$2"
}

cp -R "$root"/{[[:upper:]]*,cmake,docs,examples,include,kernels,lib,test} "$copy"
cmake -S "$copy" -B "$copy/build" -DCMAKE_BUILD_TYPE=None -DOFFZE_BUILD_EXAMPLES=OFF \
    -DOFFZE_BUILD_CUDA=OFF -DOFFZE_KERNEL_OPTIONS=--no-native >"$log" 2>&1 ||
    give_up "the copy does not configure"
build
suite_passes || give_up "the suite fails with nothing taken out"

without "barrier" lib/runtime/device/list.h \
    's/list->needs_barrier = !list->in_order;/list->needs_barrier = false;/' \
    'no barrier or event between them'
without "host scope" lib/runtime/device/pooled_event.c \
    's/scope = ZE_EVENT_SCOPE_FLAG_HOST/scope = ZE_EVENT_SCOPE_FLAG_DEVICE/' \
    '\[  FAILED  \] pinned_memory'
without "deferred free" lib/runtime/memory/memory.c \
    's/status = ofz_streams_get_pending(&retired->users);/status = OFFZE_OK;/' \
    'zeMemFree: .* is in use'
echo "mutations: the suite noticed all 3"
