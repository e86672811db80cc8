#!/usr/bin/env bash
# usage: compile.sh OFFZE FOLDER
# Makes what test_intel loads: in FOLDER/all a bundle of every kernel file in the repository, and
# in FOLDER/GPU.offze one of kernels.cl with ocloc's image for that GPU.
set -euo pipefail
offze=$1 folder=$2
cd "$(dirname "$0")/../.."

if ! command -v ocloc >/dev/null; then
    echo "skipped: Intel's driver and ocloc (intel-opencl-icd) are not installed"
    exit 77
fi

rm -rf "$folder"
mkdir -p "$folder/all"
find kernels examples test -name '*.cl' | while read -r file; do
    # A file that is included is built as a part of another.
    grep -rqF "#include \"${file##*/}\"" "${file%/*}" ||
        "$offze" compile "$file" -w --no-native -o "$folder/all/${file//\//-}.offze"
done
for gpu in tgllp dg2 pvc tgllp,dg2,pvc; do
    "$offze" compile test/intel/kernels.cl --no-native --intel $gpu -o "$folder/$gpu.offze"
done

# Valid SPIR-V that only the driver can refuse.
cat >"$folder/unbuildable.cl" <<END
__attribute__((intel_reqd_sub_group_size(3))) kernel void unbuildable(global int *out) { *out = 1; }
END
"$offze" compile "$folder/unbuildable.cl" --no-native -o "$folder/unbuildable.offze"
