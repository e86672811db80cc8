/* A CUDA file has all of this header without including it. */
#include "cuda_runtime.h"
