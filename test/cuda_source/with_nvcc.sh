#!/usr/bin/env bash
# usage: test/cuda_source/with_nvcc.sh FOLDER [NVCC_OPTION...]
# Builds these tests with nvcc, as FOLDER/nvcc_*. On an NVIDIA GPU, they then show that what they
# expect of offze is what CUDA does.
set -euo pipefail

folder=$1
shift

# build NAME NVCC_OPTION...
build() {
    nvcc -std=c++17 --extended-lambda --expt-relaxed-constexpr -w "${@:2}" \
        "$(dirname "$0")/$1.cu" -lcmocka -o "$folder/nvcc_$1"
}

for name in half integers language math warp; do
    build "$name" "$@"
done
build fast_math --use_fast_math "$@"
