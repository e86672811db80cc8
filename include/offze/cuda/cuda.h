/* Programs include this by habit. offze has the runtime API, and not the driver API. */
#include "cuda_runtime.h"

#define CUDA_VERSION CUDART_VERSION
