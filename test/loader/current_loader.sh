#!/bin/sh
# usage: current_loader.sh --default=FOLDER COMMAND...
# Runs a command with the Level Zero loader in $OFFZE_TEST_LOADER_DIR, or else in FOLDER.
set -eu
folder=${OFFZE_TEST_LOADER_DIR:-${1#--default=}}
shift
if [ -z "$folder" ]; then
    echo "skipped: OFFZE_TEST_LOADER_DIR does not name the folder of a current libze_loader.so.1"
    exit 77
fi
# Without ZEL_LIBRARY_PATH a new loader would take the system's old layers.
export ZEL_LIBRARY_PATH="$folder" EXPECTED_LOADER="$folder"
export LD_LIBRARY_PATH="$folder${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"
exec "$@"
