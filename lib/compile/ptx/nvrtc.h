/* NVRTC, NVIDIA's compiler as a library, which is opened at first need. It is that of the toolkit
 * in CUDA_HOME. Without that variable it is that of the nvcc in PATH, or else the dynamic loader's,
 * or else the one in /usr/local/cuda. */
#ifndef OFZ_COMPILE_PTX_NVRTC_H
#define OFZ_COMPILE_PTX_NVRTC_H

#include "compile/cache.h"

/* Fails with NOT_FOUND, and says what to install. */
offze_status ofz_nvrtc_open(void);

/* Makes a cubin if one of the recipe's options is -arch=sm_NN, and otherwise PTX that any GPU can
 * take which this NVRTC knows. */
offze_status ofz_compile_cuda(const ofz_recipe *recipe, void **bytes, size_t *size);

/* Whether it is there, and makes machine code for a GPU such as "sm_90". */
bool ofz_nvrtc_supports(const char *architecture);

#endif
