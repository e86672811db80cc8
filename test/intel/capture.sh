#!/bin/sh
# usage: capture.sh [--current] GPU COMMAND...
# Runs a command on Intel's real driver, which stands in for that GPU and needs none. The driver
# builds modules, checks arguments and encodes commands, but no kernel or copy runs.
#
# The driver is the system's, or with --current the one that fetch_driver.sh put in the folder
# $OFFZE_TEST_INTEL_DIR. The command must then be a dynamically linked program, not a script.
set -eu

start=
if [ "${1:-}" = --current ]; then
    shift
    start=${OFFZE_TEST_INTEL_DIR:-}/bin/start
    if [ -z "${OFFZE_TEST_INTEL_DIR:-}" ] || [ ! -x "$start" ]; then
        echo "skipped: OFFZE_TEST_INTEL_DIR does not name a folder from test/intel/fetch_driver.sh"
        exit 77
    fi
elif ! /sbin/ldconfig --print-cache | grep 'libze_intel_gpu\.so\.1 ' >/dev/null; then
    echo "skipped: the system has no Level Zero driver for Intel GPUs"
    exit 77
fi

# Slices, by cores in each, by vector engines in each.
case ${1:-} in
tgllp) size=1x6x16 ;;
dg2) size=8x4x16 ;;
pvc) size=8x8x8 ;;
mtl) size=2x4x16 ;;
bmg) size=5x4x8 ;;
lnl) size=2x4x8 ;;
ptl) size=2x6x8 ;;
*)
    echo "usage: capture.sh [--current] tgllp|dg2|pvc|mtl|bmg|lnl|ptl COMMAND..." >&2
    exit 2
    ;;
esac
[ "$1" != pvc ] || export CreateMultipleSubDevices="${CreateMultipleSubDevices:-2}"
export NEOReadDebugKeys=1 ProductFamilyOverride="$1" HardwareInfoOverride=$size
shift

# Receiver 1 writes the commands to a file in place of a GPU. Debian builds the current driver
# without the library aubstream, and it crashes unless the two keys after that keep it away.
export SetCommandStreamReceiver=1 AUBDumpCaptureFileName=/dev/null
export UseAubStream=0 UseExternalAllocatorForSshAndDsh=0
export NEO_CACHE_PERSISTENT=0 OFFZE_DEVICE=intel
exec ${start:+"$start"} "$@"
