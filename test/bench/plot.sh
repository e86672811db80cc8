#!/bin/bash
# plot.sh TITLE RESULTS.json [TITLE RESULTS.json]... writes an SVG of the ratios from
# `offze-bench --json` to standard output, a panel for each file. It needs jq and gnuplot.
set -euo pipefail

if (($# == 0 || $# % 2 == 1)); then
    echo "usage: plot.sh TITLE RESULTS.json [TITLE RESULTS.json]..." >&2
    exit 2
fi

panel() {
    cat <<EOF
\$rows << END
$(jq -r '.[] | select(.ratio) | "\"\(.name): \(.peer)\" \(.ratio)"' "$2")
END
set title '${1//\'/\'\'}'
stats [*:*][*:*] \$rows using 0 nooutput
set yrange [STATS_records - 0.4:-0.6]
plot \$rows using 2:0:(1):2:(\$0 - 0.3):(\$0 + 0.3):(\$2 < 1 ? 0xc0783c : 0x3c78b4):ytic(1) \\
         with boxxyerror linecolor rgb variable, \\
     \$rows using (\$2 < 1 ? 1 : \$2):0:(sprintf('%.2f', \$2)) with labels left offset 0.6,0
EOF
}

{
    cat <<EOF
set terminal svg size $((280 * $#)),480 font 'sans,12' background 'white' noenhanced
set multiplot layout 1,$(($# / 2))
set style fill solid noborder
set xlabel "offze's speed over the peer's"
set xrange [0.5:16]
set xtics ('0.5' 0.5, '1' 1, '2' 2, '4' 4, '8' 8) nomirror
set logscale x 2
set ytics scale 0
set grid xtics
set border 1
unset key
EOF
    while (($# > 0)); do
        panel "$1" "$2"
        shift 2
    done
    echo 'unset multiplot'
} | gnuplot
