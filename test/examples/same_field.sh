#!/bin/sh
# Usage: same_field.sh MPIEXEC HEAT_MPI
# Checks that 1, 2 and 4 ranks give the same field, and that each rank has its own trace and graph.
set -eu

if ! command -v "$1" >/dev/null; then
    echo "skipped: there is no MPI launcher at $1"
    exit 77
fi
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT

# Open MPI 4 and 5 refuse root, and more ranks than cores, unless they are told otherwise.
export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
export OMPI_MCA_rmaps_base_oversubscribe=1 PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe
# Nothing leaves this machine, and a rank that waits lets the others run.
export OMPI_MCA_btl=self,vader OMPI_MCA_pml=ob1 OMPI_MCA_mpi_yield_when_idle=1
# A rank would look for OpenCL's devices, which loads a second copy of Intel's driver.
export HWLOC_COMPONENTS=-opencl
# Open MPI leaks in modules that it unloads, which no suppression can name.
export ASAN_OPTIONS="${ASAN_OPTIONS-}:detect_leaks=0"

for ranks in 1 2 4; do
    mkdir "$folder/$ranks"
    # Four ranks do not share 90 rows evenly.
    OFFZE_TRACE="$folder/$ranks/trace.json" OFFZE_GRAPH="$folder/$ranks/graph-%r.dot" \
        "$1" -n "$ranks" "$2" 90 60 >"$folder/output" || status=$?
    cat "$folder/output"
    test "${status-0}" -eq 0
    grep '^checksum' "$folder/output" >"$folder/checksum-$ranks"
    cmp "$folder/checksum-1" "$folder/checksum-$ranks"
    test "$(grep -l interior "$folder/$ranks"/* | wc -l)" -eq $((2 * ranks))
done
