# shellcheck shell=bash
# The steps `test` and `debian13` run the suite with Debian's tools. These run it with others.

# test_kernels_with TOOLS BUILD compiles the tests of the kernel language with only the clang and the
# llvm-spirv that the folder TOOLS leads to, and runs them.
test_kernels_with() {
    local tests='^(kernel_[a-z_]+|random(_csmith)?|cuda_command|tool_(attributes|compile|frontend|sources|stubs))$'
    local targets
    export OFFZE_LLVM=$1
    need_packages csmith libcsmith-dev
    quietly cmake -S . -B "$2" -DOFFZE_BUILD_CUDA=OFF -DOFFZE_BUILD_FORTRAN=OFF
    mapfile -t targets < <(ctest --test-dir "$2" --show-only --tests-regex "$tests" |
        sed -nE '/dpcpp|csmith|command/d; s/^ *Test +#[0-9]+: /test_/p')
    quietly cmake --build "$2" --target random_sample "${targets[@]}"
    run_tests "$2" --tests-regex "$tests" --exclude-regex dpcpp
}
