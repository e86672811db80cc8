#!/bin/sh
# usage: capture.sh tgllp|dg2|pvc COMMAND...
# Runs a command on Intel's real driver, which stands in for that GPU and needs none. The driver
# builds modules, checks arguments and encodes commands, but no kernel or copy runs.
set -eu

case $1 in
tgllp) ;;
dg2) export HardwareInfoOverride=8x4x16 ;;
pvc) export HardwareInfoOverride=8x8x8 CreateMultipleSubDevices=2 ;;
*)
    echo "capture.sh: $1 is not tgllp, dg2 or pvc" >&2
    exit 2
    ;;
esac

# Receiver 1 writes the commands to a file, 1.6 MB a launch.
export NEOReadDebugKeys=1 SetCommandStreamReceiver=1 AUBDumpCaptureFileName=/dev/null
export ProductFamilyOverride="$1" OFFZE_DEVICE=intel
export ZE_ENABLE_VALIDATION_LAYER=1 ZE_ENABLE_PARAMETER_VALIDATION=1 ZE_ENABLE_TRACING_LAYER=1
unset ZE_ENABLE_ALT_DRIVERS ZE_AFFINITY_MASK
shift
exec "$@"
