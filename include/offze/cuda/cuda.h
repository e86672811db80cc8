/* Programs include this by habit, and count on the C headers that come with it. offze has the
 * runtime API, and not the driver API. */
#include <stdint.h>
#include <stdlib.h>

#include "cuda_runtime.h"

#define CUDA_VERSION CUDART_VERSION
