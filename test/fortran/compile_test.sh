#!/bin/sh
# Usage: compile_test.sh OFFZE GFORTRAN MODULE_FOLDER
# Generated stubs compile cleanly whatever the names, and misuse of them does not compile.
set -eu
offze=$1 gfortran=$2 modules=$3

if ! "$gfortran" --version 2>/dev/null | grep 'GNU Fortran' >/dev/null; then
    echo "skipped: this test reads the messages of gfortran"
    exit 77
fi
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
cd "$folder"

fortran() {
    LC_ALL=C "$gfortran" -std=f2018 -Wall -Wextra -Werror -I "$modules" -fsyntax-only "$@"
}

# fails_with TEXT COMMAND...
fails_with() {
    text=$1
    shift
    if "$@" >log 2>&1 || ! grep -q "$text" log; then
        echo "$* should have failed with \"$text\":"
        cat log
        exit 1
    fi
}

use_stubs() {
    cat >user.f90 <<END
subroutine user(q, r, b, a)
    use offze
    use k_2_d_j___kernels
    type(offze_queue) :: q
    type(offze_nd_range) :: r
    type(offze_buffer) :: b
    real, target :: a(8)
    call offze_check($1)
end subroutine
END
    fortran -Wno-unused-dummy-argument user.f90
}

long=$(printf 'n%.0s' $(seq 56))
cat >'2 d-jà.cl' <<END
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
kernel void scale(global float *x, float factor) {}
kernel void nothing(void) {}
kernel void _size(int _length, int range, int real, int k_size_launch, double16 v) {}
kernel void $long(float3 ${long}1234567, uint ${long}7654321, int ${long}12345678) {}
kernel void ${long}x(void) {}
kernel void picture(read_only image2d_t image) {}
kernel void many($(seq -s , -f 'short p%g' 255)) {}
END
"$offze" compile --no-native '2 d-jà.cl' --fortran stubs.f90
fortran stubs.f90

use_stubs 'scale_launch(q, r, b, factor=2.0) + nothing_launch(q, r)'
fails_with 'Missing actual argument' use_stubs 'scale_launch(q, r, b)'
fails_with 'More actual than formal' use_stubs 'scale_launch(q, r, b, 2.0, 3.0)'
fails_with 'passed REAL(8) to REAL(4)' use_stubs 'scale_launch(q, r, b, 2d0)'
fails_with 'passed INTEGER(4) to REAL(4)' use_stubs 'scale_launch(q, r, b, 2)'
fails_with 'Type mismatch' use_stubs 'scale_launch(q, r, q, 2.0)'

# Other default kinds suit the stubs and the module.
cat >wide.f90 <<END
subroutine wide(q, r, b, e)
    use iso_c_binding
    use offze
    use k_2_d_j___kernels
    type(offze_queue) :: q
    type(offze_nd_range) :: r
    type(offze_buffer) :: b
    type(offze_event) :: e
    type(offze_device) :: d
    real, target :: a(8)
    integer :: status, count
    logical :: is_complete
    status = scale_launch(q, r, b, 2.0_c_float) + offze_buffer_create(b, a, read_only=.true.)
    call offze_check(status)
    call offze_check(offze_device_count(count) + offze_device_get(count - 1, d))
    call offze_check(offze_event_query(e, is_complete))
end subroutine
END
fortran -fdefault-integer-8 -fdefault-real-8 stubs.f90 wide.f90
fortran stubs.f90

# What would be a temporary cannot become a buffer.
use_stubs "offze_buffer_create(b, a) + offze_queue_set_table(q, offze_program(), 't', a)"
for temporary in '2 * a' '(a)' 'a([1, 3])' 'reshape(a, [2, 4])' '[1.0, 2.0]' 'offze_range(1)'; do
    fails_with 'generic' use_stubs "offze_buffer_create(b, $temporary)"
    fails_with 'generic' use_stubs "offze_queue_set_table(q, offze_program(), 't', $temporary)"
done

echo 'kernel void Step(void) {} kernel void step_(void) {} kernel void sTep(void) {}' >case.cl
fails_with 'Step and sTep' "$offze" compile --no-native case.cl --fortran case.f90
test ! -e case.f90
