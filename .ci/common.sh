# shellcheck shell=bash
# What every step starts with. Steps run in the repository's root, and write only under build/.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."
. cmake/packages.sh

jobs=$(nproc)
export CMAKE_GENERATOR=Ninja CMAKE_BUILD_PARALLEL_LEVEL=$jobs

# Shows a command's output only if it fails.
quietly() {
    local output
    output=$("$@" 2>&1) || {
        echo "$output"
        return 1
    }
}

# build_in FOLDER CMAKE_OPTION...
build_in() {
    quietly cmake -S . -B "$@"
    quietly cmake --build "$1"
}

# The project's files that match the patterns, committed or not.
sources() {
    git ls-files --cached --others --exclude-standard -- "$@"
}

# from_conda_forge PACKAGE installs it in build/conda/PACKAGE, or says why it cannot.
from_conda_forge() {
    local prefix=$PWD/build/conda/$1
    [ ! -d "$prefix" ] || return 0
    if ! command -v micromamba >/dev/null; then
        echo "skipped: Debian 12 has no current $1, and there is no micromamba to fetch it"
        return 1
    fi
    for _ in 1 2 3; do
        quietly timeout 300 micromamba create --yes --prefix "$prefix" -c conda-forge "$1" && return
        rm -rf "$prefix"
    done
    echo "skipped: micromamba could not fetch $1"
    return 1
}

# test_with_sanitizers FOLDER SANITIZERS CTEST_OPTION...
test_with_sanitizers() {
    local flags="-fsanitize=$2 -fno-sanitize-recover=all -fno-omit-frame-pointer -O1 -g1"
    # For `select rank`, gfortran multiplies the undefined bounds of a pointer that is yet to be set.
    quietly cmake -S . -B "$1" -DCMAKE_C_COMPILER=gcc -DCMAKE_BUILD_TYPE=None \
        -DCMAKE_C_FLAGS="$flags" -DCMAKE_Fortran_FLAGS="$flags -fno-sanitize=signed-integer-overflow"

    # gcc 12's sanitizers need less address randomization than new kernels have.
    quietly setarch --addr-no-randomize cmake --build "$1"

    # Intel's drivers open libraries with RTLD_DEEPBIND, which no sanitizer allows.
    export ZE_ENABLE_ALT_DRIVERS=none OCL_ICD_VENDORS=/etc/OpenCL/vendors/pocl.icd
    export OFFZE_TEST_LAUNCHES=10000
    setarch --addr-no-randomize ctest --test-dir "$1" --parallel "$jobs" --output-on-failure \
        --no-tests=error --label-exclude 'intel|loader' "${@:3}"
}
