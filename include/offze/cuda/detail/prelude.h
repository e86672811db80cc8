/* What both halves of a CUDA file read first. As with nvcc, the file then has the whole device
 * library, the runtime API and the usual headers of C without asking for them. */
#pragma once
#pragma clang system_header

#include <stddef.h>

/* The device's functions come before the C++ library's, which clang would otherwise take for them.
 */
#include "math.h"

#include <assert.h>
#include <ctype.h>
#include <limits.h>
#include <math.h>
#include <new>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <utility>

#include "atomics.h"
#include "ids.h"
#include "integers.h"
#include "library.h"
#include "packed.h"
#include "rounding.h"
#include "special.h"
#include "warp.h"

#include "../cuda_runtime.h"

/* A program that also supports HIP must take its way for CUDA. */
#undef __HIP__
#undef __HIPCC__
#undef __HIP_DEVICE_COMPILE__
