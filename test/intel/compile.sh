#!/usr/bin/env bash
# usage: compile.sh OFFZE FOLDER all
#        compile.sh OFFZE FOLDER system|current GPU...
# Makes what test_intel loads. FOLDER/all gets every bundle that the build has made. A
# driver's folder gets bundles of kernels.cl with images from that driver's ocloc: one for each GPU,
# and one with them all.
set -euo pipefail
offze=$1 folder=$2/$3 kind=$3
shift 3
cd "$(dirname "$0")/../.."

skip() {
    echo "skipped: $1"
    exit 77
}

current=${OFFZE_TEST_INTEL_DIR:-/nonexistent}/bin
case $kind in
all) command -v ocloc >/dev/null || [ -x "$current/ocloc" ] || skip "there is no driver of Intel's" ;;
system) command -v ocloc >/dev/null || skip "Intel's driver and ocloc are not installed" ;;
current)
    [ -x "$current/ocloc" ] ||
        skip "OFFZE_TEST_INTEL_DIR does not name a folder from test/intel/fetch_driver.sh"
    PATH=$current:$PATH
    ;;
esac
rm -rf "$folder"
mkdir -p "$folder"

if [ "$kind" = all ]; then
    build=$(dirname "$offze")/..
    find "$build/lib" "$build/examples" "$build/test" -path '*.kernels/*.offze' -exec sh -c \
        'cp "$1" "$2/$(basename "$(dirname "$1")" .kernels)-$(basename "$1")"' copy {} "$folder" \;
    exit
fi

for gpu; do
    "$offze" compile test/intel/kernels.cl --no-native --intel "$gpu" -o "$folder/$gpu.offze"
done
"$offze" compile test/intel/kernels.cl --no-native --intel "$(IFS=, && echo "$*")" \
    -o "$folder/several.offze"

# Valid SPIR-V that only the driver can refuse.
cat >"$folder/unbuildable.cl" <<END
__attribute__((intel_reqd_sub_group_size(3))) kernel void unbuildable(global int *out) { *out = 1; }
END
"$offze" compile "$folder/unbuildable.cl" --no-native -o "$folder/unbuildable.offze"
