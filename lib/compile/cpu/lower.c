/* From SPIR-V to a shared object. */
#include "compile/lower.h"

#include "compile/cpu/compiler.h"
#include "compile/cpu/gang.h"
#include "compile/embed.h"

OFZ_EMBED(ofz_built_in_cpu_launch, "cpu_launch.h");
OFZ_EMBED(ofz_built_in_cpu, "cpu.h");
OFZ_EMBED(ofz_built_in_cpu_reals, "cpu_reals.h");
OFZ_EMBED(ofz_built_in_cpu_gangs, "cpu_gangs.h");

/* Both gcc and clang take all of these. */
static offze_status choose_flags(ofz_options options, ofz_native_format format, ofz_strings *flags)
{
    OFZ_TRY(ofz_strings_add(flags, "-std=c11", "-w", "-pipe", "-shared", "-fPIC", "-nostartfiles",
                            "-fno-strict-aliasing", "-fno-math-errno", "-fno-trapping-math",
                            "-fno-stack-protector", "-Wl,-z,noseparate-code", "-lm",
                            options & OFZ_OPTION_MAD ? "-ffp-contract=fast" : "-ffp-contract=off",
                            options & OFZ_OPTION_DEBUG ? "-gdwarf-4" : "-s"));
    if (format == OFZ_NATIVE_CPU_V3)
        OFZ_TRY(ofz_strings_add(flags, "-mavx2", "-mfma", "-mbmi", "-mbmi2", "-mpopcnt"));
    if (options & OFZ_OPTION_UNSAFE_MATH)
        OFZ_TRY(ofz_strings_add(flags, "-freciprocal-math"));
    /* A loop over the lanes must be vectorized before it is unrolled, and be unrolled after that.
     * With -fno-builtin it never becomes a memcpy, whose narrow stores would stall the next loads.
     */
    if (!(options & OFZ_OPTION_NO_OPTIMIZATION))
        OFZ_TRY(ofz_strings_add(flags, "-O2", "-ftree-vectorize", "-fno-builtin", "-fpeel-loops",
                                "--param=max-completely-peel-times=8"));
    return ofz_vector_push(flags, NULL);
}

offze_status ofz_lower_for_cpu(const ofz_spirv *module, ofz_lowering lowering,
                               ofz_omissions *omissions, void **bytes, size_t *size)
{
    const ofz_target target = {
        .built_ins = (const char *[]){ofz_built_in_cpu_launch, ofz_built_in_cpu, NULL},
        .reals = ofz_built_in_cpu_reals,
        .before_entries = ofz_built_in_cpu_gangs,
        .define_entry = ofz_define_cpu_entry,
        .has_vector_operators = true,
        .has_debugger = true};
    ofz_native_code code = {.format = ofz_native_format_of_this_cpu()};
    ofz_translation source;
    ofz_strings flags = {0};
    void *object = NULL;
    offze_status status = ofz_translate(module, &target, omissions, &source);
    if (status == OFFZE_OK)
        status = choose_flags(module->options, code.format, &flags);
    if (status == OFFZE_OK)
        status =
            ofz_follow_recipe(&(ofz_recipe){ofz_compile_c, source.text, source.length, flags.items},
                              lowering.uses_cache, &object, &code.payload.size);
    code.payload.bytes = object;
    if (status == OFFZE_OK)
        status = ofz_native_write(&source.contents, &code, bytes, size);
    free(object);
    ofz_vector_free(&flags);
    ofz_translation_free(&source);
    return status;
}
