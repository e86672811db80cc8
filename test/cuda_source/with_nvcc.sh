#!/usr/bin/env bash
# usage: test/cuda_source/with_nvcc.sh FOLDER [NVCC_OPTION...]
# Builds these tests with nvcc, as FOLDER/nvcc_*. On an NVIDIA GPU, they then show that what they
# expect of offze is what CUDA does.
set -euo pipefail

for name in half integers language math warp; do
    nvcc -std=c++17 --extended-lambda -w "${@:2}" "$(dirname "$0")/$name.cu" -lcmocka \
        -o "$1/nvcc_$name"
done
