/* From SPIR-V to OpenCL C. The OpenCL platform makes machine code of it where it runs. */
#include "compile/lower.h"

#include "compile/embed.h"

OFZ_EMBED(ofz_built_in_cpu, "cpu.h");

offze_status ofz_lower_for_cpu(const ofz_spirv *module, ofz_omissions *omissions, void **bytes,
                               size_t *size)
{
    const ofz_target target = {.built_ins = (const char *[]){ofz_built_in_cpu, NULL},
                               .keeps_vectors_whole = true,
                               .prints_reals_apart = true,
                               .has_debugger = true};
    ofz_translation source;
    offze_status status = ofz_translate(module, &target, omissions, &source);
    if (status == OFFZE_OK)
        status = ofz_native_write(&source.contents, OFZ_NATIVE_CPU_SOURCE, source.text,
                                  source.length, bytes, size);
    ofz_translation_free(&source);
    return status;
}
