#!/usr/bin/env bash
# usage: list_skips.sh BUILD
# Lists what the last run of ctest skipped, by reason. ctest runs this after the tests, because it
# shows no reasons itself, and knows nothing of the cases inside a test.
set -euo pipefail

# While ctest runs, its log has a temporary name.
log=
for file in "$1"/Testing/Temporary/LastTest.log*; do
    [ ! "$file" -nt "$log" ] || log=$file
done
[ -n "$log" ] || exit 0

LC_ALL=C awk '
    /^[0-9]+\/[0-9]+ Test: / { test = $3; inner = "" }
    /^\[ RUN +\] / { inner = ": " $4 }
    /^\[ +(OK|SKIPPED|FAILED) +\]/ { inner = "" }
    match($0, /(^| )skipped: /) {
        reason = substr($0, RSTART + RLENGTH)
        if (!count[reason]++)
            reasons[++kinds] = reason
        if (count[reason] <= 3)
            places[reason] = places[reason] "\n\t\t" test inner
        total++
    }
    END {
        if (total)
            print "\nSkips, of whole tests and of cases within tests: " total
        for (i = 1; i <= kinds; i++) {
            reason = reasons[i]
            more = count[reason] > 3 ? ", and " count[reason] - 3 " more" : ""
            printf "%7d %s%s%s\n", count[reason], reason, places[reason], more
        }
    }' "$log"
