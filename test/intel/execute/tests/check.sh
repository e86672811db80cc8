#!/usr/bin/env bash
# usage: check.sh CASES
# The harness gives right results, shows faults that are planted in the SPIR-V, and stops for what it
# cannot execute. CASES is the program of cases.c.
set -uo pipefail
cases=$1 execute=$(dirname "$0")/../../execute.sh failed=0

# expect STATUS PATTERN GPU COMMAND...
expect() {
    local output status=0
    output=$("$execute" "${@:3}" 2>&1) || status=$?
    [ $status != 77 ] || { echo "$output" && exit 77; }
    [[ $status != "$1" || ! $output =~ $2 ]] || return 0
    printf '%s\nshould end with %s and say "%s", but ended with %s:\n%s\n' \
        "${*:3}" "$1" "$2" $status "$output"
    failed=1
}

expect 0 '^0 wrong' pvc "$cases" right
for fault in wrong_operator wrong_scan no_barrier; do
    expect 1 '^[1-9][0-9]* wrong' pvc "$cases" $fault
done
for name in print print_unoptimized; do
    expect 0 '^printed -3 0xfd -0.38 1,-3,3[|]0.5,-3 100%' bmg "$cases" $name
done
expect 0 'number is 2' bmg "$cases" waiting_group

expect 98 'write_through.*outside all memory that the GPU can reach' bmg "$cases" host_pointer
expect 98 'write_through.*not a multiple of 4' bmg "$cases" misaligned
expect 98 "write_local.*outside its group's local memory" bmg "$cases" local_overrun
expect 98 'leave_before_barrier.*waits at a barrier' bmg "$cases" lost_barrier
expect 98 'zeCommandListAppendWriteGlobalTimestamp' bmg "$cases" other_command
expect 0 'no kernel ran' bmg "$cases" nothing

# The harness follows a script's children, and a stop counts even if the script ignores it.
# shellcheck disable=SC2016 # the inner shell expands $0
expect 98 '^0 wrong.*not a multiple' pvc sh -c '"$0" right; "$0" misaligned; true' "$cases"

# Each command that the driver's loader can append is either carried out or refused.
appends() {
    nm --dynamic --defined-only "$1" | grep -oE '\bzeCommandList\w*Append\w+' | sort
}
real=${OFFZE_TEST_INTEL_DIR:-$OFFZE_BUILD_DIR/intel}/usr/lib/x86_64-linux-gnu/libze_loader.so.1
ignored=$(comm -23 <(appends "$real") <(appends "$OFFZE_BUILD_DIR/test/intel/execute/libze_loader.so.1"))
if [ "$ignored" != $'zeCommandListAppendMemAdvise\nzeCommandListAppendMemoryPrefetch' ]; then
    printf 'the harness should ignore only advice and prefetches, but ignores:\n%s\n' "$ignored"
    failed=1
fi
exit $failed
