/* What offze-cc puts into an object for the device. Not for direct use.
 *
 * It starts with a little-endian word of 8 bytes, which is one of three things:
 * - the size of the bundle that follows, or 0 for a file with nothing for the device;
 * - PART, in an object compiled with -dc. Bitcode follows, for the step that links the parts;
 * - LINKED plus the size of a bundle, in the object from that step. The parts of one executable or
 *   shared library all use this bundle. */
#ifndef OFFZE_CUDA_DETAIL_BINARY_H
#define OFFZE_CUDA_DETAIL_BINARY_H

#define OFFZE_DETAIL_CUDA_PART 0x747261707a666fffull
#define OFFZE_DETAIL_CUDA_LINKED 0x8000000000000000ull

/* A part refers to this symbol, which the linked object defines. So the linker takes that object
 * from an archive, and names the cause if there is none. */
#define OFFZE_DETAIL_CUDA_LINK_SYMBOL "device_code_needs_offze_cc_dlink"

#if defined OFFZE_DETAIL_CUDA_IS_PART && defined __CUDACC__ && !defined __CUDA_ARCH__
extern __attribute__((visibility("hidden")))
const char offze_detail_cuda_link __asm__(OFFZE_DETAIL_CUDA_LINK_SYMBOL);
static __attribute__((used)) const char *const offze_detail_cuda_part = &offze_detail_cuda_link;

/* clang keeps the part only if the file has a kernel or a variable of the device. */
static __attribute__((used)) __device__ char offze_detail_cuda_keeper;
#endif

#endif
