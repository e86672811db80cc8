#!/usr/bin/env bash
# usage: make.sh OFFZE GENERATE FIRST COUNT BUNDLE [-DWITH_BARRIERS]
# Makes a bundle of COUNT kernels of ten random programs each, and BUNDLE.expected, which has what
# the host's compiler makes them give. BUNDLE.cl has their source. With the option, each
# program's variables live across a barrier.
set -euo pipefail
[ $# = 5 ] || [ $# = 6 ] || { sed -n '2s/^# //p' "$0" >&2 && exit 2; }
here=$(dirname "$0") bundle=$(realpath "$5")

"$2" "$3" "$4" >"$bundle.cl"
"${CC:-cc}" -w -O0 -fsigned-char -ffp-contract=off -frounding-math -I"$here" "$here/expect.c" \
    -x c "$bundle.cl" -o "$bundle.host" -lm
"$bundle.host" >"$bundle.expected"
rm "$bundle.host"
"$1" compile -w -cl-fp32-correctly-rounded-divide-sqrt -I"$here" "${@:6}" "$bundle.cl" -o "$bundle"
