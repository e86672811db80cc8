#!/usr/bin/env bash
# usage: execute.sh GPU COMMAND...
# Runs a command on Intel's current driver, which stands in for that GPU as in capture.sh, and
# carries out its work on the CPU. Kernels run as the optimized IR that Intel's compiler makes of
# them, in sub-groups of the width that it chooses. docs/intel.md says what that shows.
#
# The driver is in $OFFZE_TEST_INTEL_DIR, from fetch_driver.sh. The build is in $OFFZE_BUILD_DIR, or
# else in build/. The status is the command's, or 98 if the harness had to stop any of its processes.
# With OFFZE_TEST_KEEP_IR=FOLDER, the IR is left there.
set -euo pipefail
[ $# -ge 2 ] || { sed -n '2s/^# //p' "$0" >&2 && exit 2; }
here=$(dirname "$(realpath "$0")")
build=$(realpath --canonicalize-missing "${OFFZE_BUILD_DIR:-$here/../../build}")
harness=$build/test/intel/execute
driver=$(realpath --canonicalize-missing "${OFFZE_TEST_INTEL_DIR:-$build/intel}")
driver+=/usr/lib/x86_64-linux-gnu

skip() {
    echo "skipped: $1"
    exit 77
}

[ -e "$driver/libze_loader.so.1" ] ||
    skip "OFFZE_TEST_INTEL_DIR does not name a folder from test/intel/fetch_driver.sh"
grep -qw avx2 /proc/cpuinfo || skip "the harness needs a CPU with AVX2"
if [ ! -e "$harness/libze_loader.so.1" ] && ! cmake --build "$build" --target intel_execute >&2; then
    echo "execute.sh: OFFZE_BUILD_DIR does not name a build of offze with its tests" >&2
    exit 2
fi

# Links, because the dynamic linker cannot be given a path that has spaces or colons.
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
mkdir "$folder/real"
ln -s "$harness"/{libze_loader.so.1,libze_real_loader.so} "$folder"
ln -s "$driver" "$folder/driver"
ln -s "$driver/libze_loader.so.1" "$folder/real/libze_real_loader.so"
export OFFZE_TEST_EXECUTE_FOLDER=$folder OFFZE_TEST_EXECUTE_PID=$$ ZEL_LIBRARY_PATH=$folder/driver

# A native image has no IR until the driver builds it again, from the SPIR-V inside it. Shared memory
# must stay on the host, since nothing would execute the driver's own copies of it.
export RebuildPrecompiledKernels=1 AllocateSharedAllocationsWithCpuAndGpuStorage=0

# A staged download would at once fill the program's memory from a buffer that nothing has written.
export EnableCopyWithStagingBuffers=0

status=0
"$here/capture.sh" "$1" env LD_PRELOAD="$folder/libze_loader.so.1${LD_PRELOAD:+ $LD_PRELOAD}" \
    "${@:2}" || status=$?

if [ -n "${OFFZE_TEST_KEEP_IR:-}" ]; then
    mkdir -p "$OFFZE_TEST_KEEP_IR"
    find "$folder" -name '*.ll' -exec cp -t "$OFFZE_TEST_KEEP_IR" {} +
fi
[ ! -e "$folder/stopped" ] || exit 98
[ -e "$folder/launched" ] || echo "execute.sh: no kernel ran on Intel's driver" >&2
exit $status
