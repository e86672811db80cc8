#!/bin/bash
# Usage: unwind_test.sh NM READELF LIBRARY...
# Every function of offze has an entry in the unwind tables, so a backtrace can pass through it.
set -euo pipefail
nm=$1 readelf=$2
shift 2

for library; do
    described=$("$readelf" --debug-dump=frames "$library" |
        sed -n '/\.debug_frame/,$d; s/.* FDE .*pc=\([0-9a-f]*\)\.\..*/\1/p')
    functions=$("$nm" --defined-only "$library" | grep -E ' [Tt] (ofz|offze)_')
    if grep -vFf <(echo "$described") <<<"$functions" || [ -z "$described" ]; then
        echo "$library has no unwind tables for those functions"
        exit 1
    fi
done
