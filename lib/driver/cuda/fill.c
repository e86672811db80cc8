/* Fills: CUDA's own for patterns of up to 4 bytes, and a kernel for longer ones. */
#include <string.h>

#include "driver/cuda/issue.h"

enum { GROUP_SIZE = 256, GROUPS_PER_MULTIPROCESSOR = 32 };

/* The grid is a whole number of patterns wide, so each thread writes one word again and again. */
static const char fill_ptx[] =
    ".version 6.4\n.target sm_70\n.address_size 64\n"
    ".visible .entry offze_fill(.param .u64 start, .param .u64 size,\n"
    "                           .param .align 8 .b8 pattern[128])\n"
    "{\n"
    "  .reg .b32 group, groups, width, item;\n"
    "  .reg .b64 at, end, first, step, word;\n"
    "  .reg .pred done;\n"
    "  mov.u32 group, %ctaid.x; mov.u32 groups, %nctaid.x;\n"
    "  mov.u32 width, %ntid.x; mov.u32 item, %tid.x;\n"
    "  mad.lo.u32 item, group, width, item; mul.wide.u32 first, item, 8;\n"
    "  mul.lo.u32 width, groups, width; mul.wide.u32 step, width, 8;\n"
    "  mov.u64 at, pattern; and.b64 word, first, 127; add.u64 at, at, word;\n"
    "  ld.param.u64 word, [at];\n"
    "  ld.param.u64 at, [start]; ld.param.u64 end, [size];\n"
    "  add.u64 end, at, end; add.u64 at, at, first;\n"
    "again:\n"
    "  setp.ge.u64 done, at, end; @done ret;\n"
    "  st.global.u64 [at], word; add.u64 at, at, step; bra again;\n"
    "}\n";

_Static_assert(OFZ_MAX_FILL_PATTERN == 128, "the kernel's pattern has 128 bytes");

static CUresult load_kernel(CUfunction *function)
{
    CUmodule module;
    OFZ_CUDA_TRY(ofz_cuda.cuModuleLoadDataEx(&module, fill_ptx, 0, NULL, NULL));
    CUresult result = ofz_cuda.cuModuleGetFunction(function, module, "offze_fill");
    if (result != CUDA_SUCCESS)
        ofz_cuda.cuModuleUnload(module);
    return result;
}

static CUresult get_kernel(ofz_backend_device *device, CUfunction *function)
{
    pthread_mutex_lock(&device->lock);
    CUresult result = device->fill ? CUDA_SUCCESS : load_kernel(&device->fill);
    *function = device->fill;
    pthread_mutex_unlock(&device->lock);
    return result;
}

static CUresult fill_with_kernel(ofz_cuda_sink *sink, const ofz_fill_command *fill)
{
    unsigned char pattern[OFZ_MAX_FILL_PATTERN];
    for (size_t at = 0; at < sizeof pattern; at += fill->pattern_size)
        memcpy(pattern + at, fill->pattern, fill->pattern_size);
    size_t groups = fill->size / sizeof(uint64_t) / GROUP_SIZE + 1;
    size_t most_groups = (size_t)sink->device->multiprocessors * GROUPS_PER_MULTIPROCESSOR;
    CUDA_KERNEL_NODE_PARAMS grid = {
        .gridDimX = (unsigned)OFZ_MIN(groups, most_groups),
        .gridDimY = 1,
        .gridDimZ = 1,
        .blockDimX = GROUP_SIZE,
        .blockDimY = 1,
        .blockDimZ = 1,
        .kernelParams = (void *[]){(void *)&fill->pointer, (void *)&fill->size, pattern},
    };
    OFZ_CUDA_TRY(get_kernel(sink->device, &grid.func));
    return ofz_cuda_issue_grid(sink, &grid);
}

static CUresult fill_with_memset(ofz_cuda_sink *sink, const ofz_fill_command *fill)
{
    CUDA_MEMSET_NODE_PARAMS set = {
        .dst = ofz_cuda_address(fill->pointer),
        .elementSize = (unsigned)fill->pattern_size,
        .width = fill->size / fill->pattern_size,
        .height = 1,
    };
    memcpy(&set.value, fill->pattern, fill->pattern_size);
    if (sink->graph)
        return ofz_cuda.cuGraphAddMemsetNode(OFZ_CUDA_NEXT_NODE(sink), &set, sink->device->context);
    if (set.elementSize == sizeof(uint8_t))
        return ofz_cuda.cuMemsetD8Async(set.dst, (uint8_t)set.value, set.width, sink->stream);
    if (set.elementSize == sizeof(uint16_t))
        return ofz_cuda.cuMemsetD16Async(set.dst, (uint16_t)set.value, set.width, sink->stream);
    return ofz_cuda.cuMemsetD32Async(set.dst, set.value, set.width, sink->stream);
}

CUresult ofz_cuda_issue_fill(ofz_cuda_sink *sink, const ofz_fill_command *fill)
{
    if (fill->pattern_size <= sizeof(uint32_t))
        return fill_with_memset(sink, fill);
    return fill_with_kernel(sink, fill);
}
