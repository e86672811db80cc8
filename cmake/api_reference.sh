#!/usr/bin/env bash
# Prints docs/api.md: each declaration of the public headers, with the comment above it.
set -euo pipefail
cd "$(dirname "$0")/../include/offze"

cat <<END
# API reference

This page is generated from the headers by \`cmake/api_reference.sh\`. Statuses are named without
their prefix \`OFFZE_ERROR_\`. [Kernels](kernels.md) describes the functions for kernels.
END

awk '
    function flush() {
        if (code != "")
            printf "\n```c\n%s```\n", code
        if (text != "")
            printf "\n%s", text
        code = text = ""
    }
    FNR == 1 { flush(); printf "\n## offze/%s\n", FILENAME }
    /^\/\*/ { flush(); in_comment = 1 }
    in_comment {
        in_comment = !sub(/ ?\*\/$/, "")
        sub(/^(\/\*| \*) ?/, "")
        text = text ($0 != "" || in_comment ? $0 "\n" : "")
        next
    }
    in_macro { in_macro = /\\$/; next }
    /^#define/ {
        in_macro = /\\$/
        if (/^#define OFFZE_(DETAIL|[A-Z]+_H$)/)
            next
        if (match($0, /^#define [A-Za-z_]+\([^)]*\)/))
            $0 = substr($0, 1, RLENGTH)
        else if (/OFFZE_DETAIL/)
            $0 = $1 " " $2
    }
    /^$/ && !in_type { flush() }
    /^typedef (struct|enum) .*\{$/ { in_type = 1 }
    /^\}/ { in_type = 0 }
    /^#(if|endif|include)|^OFFZE_(BEGIN|END)/ || (/^$/ && !in_type) { next }
    sub(/^OFFZE_API /, "") { code = code $0 "\n"; is_cut = !/;$/; next }
    is_cut { sub(/^          /, ""); is_cut = !/;$/ }
    { code = code $0 "\n" }
    END { flush() }
' offze.h types.h error.h device.h queue.h buffer.h range.h launch.h memory.h program.h reduce.h \
    algorithms.h task.h graph.h trace.h interop.h
