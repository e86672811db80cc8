#include "compile/frontend/validate.h"

#include "base/file.h"
#include "compile/source/attributes.h"
#include "spirv/index.h"
#include "spirv/writer.h"

/* spirv-val does not know the newest of Intel's extensions, and misjudges some older ones. */
static bool can_validate(const ofz_spirv *module)
{
    OFZ_EACH_INSTRUCTION (code, module)
        if (ofz_spirv_op(code) == SpvOpExtension &&
            ofz_starts_with(ofz_spirv_text(code, 1), "SPV_INTEL_") &&
            strcmp(ofz_spirv_text(code, 1), OFZ_FPGA_MEMORY_EXTENSION) != 0)
            return false;
    return true;
}

/* It also refuses descriptions for debuggers that llvm-spirv writes and Intel's compiler reads, so
 * it gets the code without them. */
static offze_status write_code(const ofz_spirv *module, const char *path)
{
    ofz_spirv_index index;
    ofz_spirv_writer out;
    void *bytes;
    size_t size;
    ofz_spirv_writer_init(&out, module);
    out.status = ofz_spirv_index_build(module, &index);
    OFZ_EACH_INSTRUCTION (code, module)
        if (out.status == OFFZE_OK && !ofz_spirv_is_debug_info(&index, code))
            ofz_spirv_copy(&out, code);
    ofz_spirv_index_free(&index);
    OFZ_TRY(ofz_spirv_writer_finish(&out, &bytes, &size));
    const offze_status status = ofz_file_write(path, bytes, size);
    free(bytes);
    return status;
}

offze_status ofz_validate(const ofz_spirv *module, const ofz_scratch *scratch)
{
    ofz_path tool;
    const ofz_path path = ofz_scratch_path(scratch, "validated.spv");
    if (!ofz_process_find(NULL, "spirv-val", &tool) || !can_validate(module))
        return OFFZE_OK;
    OFZ_TRY(write_code(module, path.text));
    return OFZ_RUN(tool.text, path.text);
}
