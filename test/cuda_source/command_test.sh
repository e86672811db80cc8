#!/usr/bin/env bash
# usage: command_test.sh OFFZE_CC
# offze-cc builds by a Makefile that was written for nvcc, and names what it refuses.
set -euo pipefail

compiler=$1
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
cd "$folder"

mkdir "with blank"
echo '#define FACTOR 3' >"with blank/factor.h"
echo 'template <class T> __global__ void add(T *x, T y) { *x += y; }' >shared.h
cat >kernel.cu <<'END'
#include <cuda.h>
#include "factor.h"
#include "shared.h"
__device__ int first = 2;
__device__ int shifted(int x);
__global__ void scale(int *x) { *x = shifted(*x * FACTOR); }
void prepare(int *x)
{
    const uint32_t five = 5;
    cudaMemcpyToSymbol(first, &five, sizeof five);
    add<<<1, 1>>>(x, 1);
}
END
cat >launch.cu <<'END'
#include "shared.h"
__global__ void scale(int *x);
void prepare(int *x);
extern "C" void launch(int *x) { prepare(x), add<<<1, 1>>>(x, -1), scale<<<1, 1>>>(x); }
END
cat >function.cu <<'END'
extern __device__ int first;
__device__ int shifted(int x) { return x + OFFSET + first; }
END
cat >plain.c <<'END'
#include <cuda_runtime_api.h>
int *allocate(void) { void *class; return cudaMalloc(&class, sizeof(int)) ? 0 : class; }
END
cat >main.cpp <<'END'
#include <cstdio>
#include <cuda_fp16.h>
#include <cuda_runtime.h>
extern "C" void launch(int *x);
extern "C" int *allocate();
int main()
{
    int x = __half2int_rn(__float2half(10)), *there = allocate();
    cudaMemcpy(there, &x, sizeof x, cudaMemcpyHostToDevice);
    launch(there);
    cudaMemcpy(&x, there, sizeof x, cudaMemcpyDeviceToHost);
    printf("%d %s\n", x, cudaGetErrorName(cudaFree(there)));
}
END
cat >Makefile <<'END'
FLAGS = -O3 -std=c++11 -m64 -lineinfo -Xcompiler -Wall,-fPIC -I "with blank" -DOFFSET=1 -Xptxas -v \
        -gencode arch=compute_60,code=sm_60 --use_fast_math --expt-relaxed-constexpr
all: program in_steps
program: main.cpp plain.c libparts.a
	$(NVCC) $(FLAGS) -o $@ main.cpp plain.c -L. -lparts -lcudart
in_steps: main.cpp plain.c libparts.a link.o
	$(NVCC) $(FLAGS) -o $@ $^
libparts.a: kernel.o launch.o function.o
	$(NVCC) -lib -o $@ $^
link.o: kernel.o launch.o function.o
	$(NVCC) -dlink -o $@ $^
%.o: %.cu
	$(NVCC) $(FLAGS) -MMD -dc $<
END
make --silent NVCC="$compiler"
grep -q 'factor.h' kernel.d

# The second thread's work would never start if it had to follow the first one's host function.
cat >threads.cu <<'END'
#include <atomic>
#include <chrono>
#include <cstdio>
#include <thread>
static std::atomic<int> got;
__global__ void add(int *x) { *x += 2; }
static void hold(void *seen)
{
    for (int i = 0; i < 20000 && !got; i++)
        std::this_thread::sleep_for(std::chrono::milliseconds(1));
    *(int *)seen = got;
}
int main()
{
    int seen = 0, *x;
    cudaMalloc(&x, sizeof *x);
    cudaLaunchHostFunc(0, hold, &seen);
    std::thread([x] {
        int sum = 0;
        void *args[] = {(void *)&x};
        cudaEvent_t done;
        cudaEventCreate(&done);
        cudaMemset(x, 0, sizeof *x);
        add<<<1, 1>>>(x);
        cudaLaunchKernel(add, 1, 1, args);
        cudaEventRecord(done);
        cudaStreamWaitEvent(0, done);
        cudaStreamSynchronize(0);
        cudaMemcpy(&sum, x, sizeof sum, cudaMemcpyDeviceToHost);
        got = sum;
    }).join();
    cudaStreamSynchronize(0);
    printf("%d %s\n", seen, cudaGetErrorName(cudaGetLastError()));
}
END
"$compiler" --default-stream per-thread -ccbin c++ -o threads threads.cu -lpthread

cat >stray.cu <<'END'
template <class T> __global__ void set(T *x) { x[threadIdx.x] = 1; }
int main()
{
    int *x;
    cudaMalloc(&x, 3 * sizeof *x);
    set<<<1, 4>>>(x);
    return cudaDeviceSynchronize() || cudaFree(x);
}
END
"$compiler" -o stray stray.cu

# prints PATTERN VARIABLE=VALUE...
prints() {
    local output
    output=$(env "${@:2}" ./stray 2>&1) || true
    grep -q "$1" <<<"$output" || { echo "expected \"$1\", and got: $output" && return 1; }
}

# A library that was built with a sanitizer can be loaded only by a program that was too.
if [[ $(ldd program) != *lib[at]san* ]]; then
    [ "$(./program)" = '36 cudaSuccess' ]
    [ "$(./in_steps)" = '36 cudaSuccess' ]
    [ "$(./threads)" = '4 cudaSuccess' ]
    prints 'stray.cu:6: kernel .*set<int>.* wrote outside' OFFZE_CHECK=1
    prints 'set<int>.* stray.cu:6$' OFFZE_PROFILE=1
    prints "set<int>.*' at stray.cu:6 wrote outside" OFFZE_STRICT=1 OFFZE_DEVICE=cpu
fi

# refuses WORDS SOURCE [OPTION...]
refuses() {
    local message
    printf '%b\n' "$2" >bad.cu
    if message=$("$compiler" --no-native -c bad.cu "${@:3}" 2>&1) || [[ $message != *"$1"* ]] ||
        [ -e bad.o ]; then
        echo "expected a refusal with \"$1\", and got: $message"
        return 1
    fi
}

refuses 'offze has no Thrust' '#include <thrust/sort.h>'
refuses 'offze has no CUB' '#include <cub/cub.cuh>'
refuses 'no floating-point types of 4 bits' '#include <cuda_fp4.h>'
refuses 'offze has no cuBLAS' '' -lcublas
refuses 'inline PTX' '__global__ void k(int *x) { asm("mov.u32 %0, 1;" : "=r"(*x)); }'
refuses 'offze has no textures' '__global__ void k(float *x) { *x = tex2D<float>(0, 1, 2); }'
refuses 'offze has no heap' '__global__ void k(void **x) { *x = malloc(4); }'
refuses 'use cudaMallocManaged' '__managed__ int x;'
refuses 'bad.cu:2: the %s' '__global__ void k(char *x)\n{ printf("%s", x); }'
refuses 'bad.cu:2: clamp is declared and used, but not defined' \
    '__device__ float clamp(float, float, float);\n__global__ void k(float *x) { *x = clamp(*x, 0, 1); }'
refuses 'no pointer to a function' '__global__ void k(void (*call)()) { call(); }'
CCC_OVERRIDE_OPTIONS='#+-nostdinc++' refuses 'finds no C++ library' ''
refuses 'unknown option --nonsense' '' --nonsense
