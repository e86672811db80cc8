# shellcheck shell=bash
# What every step starts with. Steps run in the repository's root, and write only under build/.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."
. cmake/packages.sh

jobs=$(nproc)
export CMAKE_GENERATOR=Ninja CMAKE_BUILD_PARALLEL_LEVEL=$jobs

# The steps' builds have the same kernels, so only the first compiles them for the CPU and for NVIDIA.
export OFFZE_KERNEL_OPTIONS=--cache OFFZE_CACHE_DIR=$PWD/build/cache

# skip REASON ends a step that cannot run. A step runs whole or not at all.
skipped=77
skip() {
    echo "skipped: $1"
    exit $skipped
}

# Under `.ci/run all`, a step takes all its inputs rather than a sample.
is_thorough() {
    [ -n "${OFFZE_CI_ALL:-}" ]
}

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

readme_commands() {
    # shellcheck disable=SC2016 # the backquotes are Markdown's
    sed -n '/^```sh$/,/^```$/{ /^```sh$/d; /^```$/q; p; }' README.md | grep .
}

# run_tests FOLDER CTEST_OPTION... fails if a test that it picks fails or is skipped as a whole.
# ctest runs under the command in `launcher`, if there is one.
launcher=()
run_tests() {
    local output
    output=$("${launcher[@]}" ctest --parallel "$jobs" --output-on-failure --no-tests=error \
        --test-dir "$@") &&
        [[ $output != *'did not run:'* ]] && grep 'tests passed' <<<"$output" && return
    echo "$output"
    return 1
}

# test_fortran_with COMPILER FOLDER TESTS CMAKE_OPTION... runs the example and the tests whose names
# match fortran_(TESTS). What a compiler passes for an array depends on the level of optimization.
test_fortran_with() {
    local level
    for level in -O0 -O2; do
        quietly cmake -S . -B "$2" -DCMAKE_Fortran_COMPILER="$1" -DOFFZE_BUILD_CUDA=OFF \
            -DCMAKE_Fortran_FLAGS_RELWITHDEBINFO="$level" "${@:4}"
        quietly cmake --build "$2" --target test_fortran_api test_fortran_layout wave
        run_tests "$2" --tests-regex "^(fortran_($3)|example_wave)\$"
    done
}

# from_conda_forge PACKAGE[=VERSION] installs it in build/conda/PACKAGE[-VERSION], or skips.
# Further arguments are packages to install beside it.
from_conda_forge() {
    local prefix=$PWD/build/conda/${1/=/-}
    [ ! -d "$prefix" ] || return 0
    command -v micromamba >/dev/null ||
        skip "Debian 12 has no current $1, and there is no micromamba to fetch it"
    for _ in 1 2 3; do
        quietly timeout 300 micromamba create --yes --prefix "$prefix" -c conda-forge "$@" && return
        rm -rf "$prefix"
    done
    skip "micromamba could not fetch $1"
}

# Points the tests at Intel's current driver, in build/intel, or skips the step.
use_intel_driver() {
    export OFFZE_TEST_INTEL_DIR=${OFFZE_TEST_INTEL_DIR:-$PWD/build/intel}
    [ ! -x "$OFFZE_TEST_INTEL_DIR/bin/ocloc" ] || return 0
    update_package_lists
    test/intel/fetch_driver.sh "$OFFZE_TEST_INTEL_DIR" ||
        skip "Intel's current driver could not be fetched"
}

# test_with_sanitizers FOLDER SANITIZERS LEFT_OUT CTEST_OPTION... Unless the run is thorough, it leaves
# out those folders of test/, and all profiles of strict mode but one.
test_with_sanitizers() {
    local left_out="intel;loader;$3" profiles='old|current|mixed'
    if is_thorough; then
        left_out='intel;loader' profiles='old|current'
    fi
    local flags="-fsanitize=$2 -fno-sanitize-recover=all -fno-omit-frame-pointer -O1 -g1"
    # For `select rank`, gfortran multiplies the undefined bounds of a pointer that is yet to be set.
    quietly cmake -S . -B "$1" -DCMAKE_C_COMPILER=gcc -DCMAKE_BUILD_TYPE=None \
        -DOFFZE_TESTS_LEFT_OUT="$left_out" -DCMAKE_C_FLAGS="$flags" \
        -DCMAKE_Fortran_FLAGS="$flags -fno-sanitize=signed-integer-overflow"

    # gcc 12's sanitizers need less address randomization than new kernels have.
    quietly setarch --addr-no-randomize cmake --build "$1"

    # Intel's drivers open libraries with RTLD_DEEPBIND, which no sanitizer allows.
    export ZE_ENABLE_ALT_DRIVERS=none
    export OFFZE_TEST_LAUNCHES=10000
    setarch --addr-no-randomize ctest --test-dir "$1" --parallel "$jobs" --output-on-failure \
        --no-tests=error --label-exclude "strict-($profiles)" "${@:4}"
}
