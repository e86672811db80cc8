/* From SPIR-V to SPIR bitcode. The OpenCL platform makes machine code of it where it runs. */
#include "compile/cpu/lower.h"

#include "base/file.h"
#include "compile/lower.h"
#include "compile/toolchain.h"
#include "image/native.h"

static offze_status write_without_hints(const ofz_spirv *module, const char *path)
{
    void *code;
    size_t size;
    OFZ_TRY(ofz_spirv_restrict(module, ~OFFZE_FEATURE_FPGA_MEMORY, &code, &size));
    const ofz_spirv plain = {.words = code, .word_count = size / sizeof(uint32_t)};
    offze_status status = ofz_write_spirv_for_pocl(&plain, path);
    free(code);
    return status;
}

static offze_status translate(const ofz_spirv *module, const char *translator,
                              const ofz_scratch *scratch, void **bitcode, size_t *size)
{
    ofz_path input = ofz_scratch_path(scratch, "module.spv");
    ofz_path output = ofz_scratch_path(scratch, "module.bc");
    OFZ_TRY(write_without_hints(module, input.text));
    OFZ_TRY(ofz_process_run((const char *[]){translator, "-r", "--spirv-target-env=CL1.2",
                                             input.text, "-o", output.text, NULL},
                            NULL));
    return ofz_file_read(output.text, UINT32_MAX, bitcode, size);
}

offze_status ofz_lower_for_cpu(const ofz_spirv *module, void **bytes, size_t *size)
{
    ofz_toolchain tools;
    ofz_scratch scratch;
    void *bitcode;
    size_t bitcode_size;
    OFZ_TRY(ofz_toolchain_find(OFZ_TOOL_LLVM_SPIRV, &tools));
    OFZ_TRY(ofz_scratch_create(&scratch));
    offze_status status =
        translate(module, tools.llvm_spirv.text, &scratch, &bitcode, &bitcode_size);
    ofz_scratch_remove(&scratch);
    OFZ_TRY(status);
    status = ofz_native_write(module, OFZ_NATIVE_CPU_BITCODE, bitcode, bitcode_size, bytes, size);
    free(bitcode);
    return status;
}
