#include "compile/frontend/llvm_spirv.h"

#include "base/file.h"
#include "compile/bitcode/pointer_arrays.h"
#include "compile/passes/lower_built_ins.h"

/* The passes take the integers of odd widths apart, and refuse the last by name. */
#define EXTENSIONS(integers, long_constants)                                                       \
    "--spirv-ext=-all,+SPV_KHR_no_integer_wrap_decoration,+SPV_EXT_shader_atomic_float_add,"       \
    "+SPV_EXT_shader_atomic_float_min_max,+SPV_INTEL_" long_constants ",+SPV_" integers            \
    "_arbitrary_precision_integers,+SPV_INTEL_variable_length_array"

/* CUDA's strings are global until a pass moves them. A build that minds has this extension. */
#define GLOBAL_FORMATS ",+SPV_EXT_relaxed_printf_string_address_space"

/* A build refuses a name that it does not know, and builds of one version differ in those. */
static const char *const spellings[] = {
    EXTENSIONS("INTEL", "long_composites") GLOBAL_FORMATS,
    EXTENSIONS("INTEL", "long_constant_composite"),
    EXTENSIONS("INTEL", "long_constant_composite") GLOBAL_FORMATS,
    EXTENSIONS("ALTERA", "long_composites") GLOBAL_FORMATS,
};

static bool defines(const ofz_compilation *files, size_t count, const char *name)
{
    for (size_t i = 0; i < count; i++)
        OFZ_EACH (symbol, &files[i].bitcode->symbols)
            if (symbol->linkage > OFZ_UNDEFINED && strcmp(symbol->name, name) == 0)
                return true;
    return false;
}

/* llvm-spirv takes any function whose name starts as a built-in's does for that, even a user's own
 * convert_celsius. So it sees the true names only of what is its to translate. */
static bool hides(const ofz_compilation *files, size_t count, const ofz_symbol *symbol)
{
    if (symbol->linkage != OFZ_UNDEFINED || symbol->role != OFZ_OF_SOURCE)
        return !ofz_starts_with(symbol->name, "llvm.");
    if (ofz_starts_with(symbol->name, "llvm.") || strcmp(symbol->name, "printf") == 0)
        return false;
    if (ofz_is_cuda(files->clang.source))
        return !strstr(symbol->name, "__spirv_");
    return symbol->name[0] != '_' || ofz_lowers_built_in(symbol->name) ||
           defines(files, count, symbol->name);
}

static bool translate(ofz_llvm_spirv *tool, const ofz_compilation *file, const char *to)
{
    ofz_arena *arena = file->clang.arena;
    const char *from = ofz_scratch_file(file, "prepared.bc");
    const ofz_bytes bitcode = ofz_bitstream_write(arena, file->bitcode->file);
    ofz_arena_check(arena, ofz_file_write(from, bitcode.items, bitcode.count));
    for (size_t tries = 0; tries < OFZ_COUNT(spellings); tries++) {
        const offze_status status =
            OFZ_RUN(tool->program, "--spirv-max-version=1.4", spellings[tool->spelling],
                    "--spirv-allow-unknown-intrinsics", "--spirv-fp-contract=fast",
                    "--preserve-ocl-kernel-arg-type-metadata-through-string", from, "-o", to);
        if (status != OFFZE_ERROR_BUILD) {
            ofz_arena_check(arena, status);
            return true;
        }
        tool->spelling = (tool->spelling + 1) % OFZ_COUNT(spellings);
    }
    return false;
}

/* Its own message would speak of LLVM's instructions, or be a trace of its stack. */
static offze_status explain_failure(const ofz_llvm_spirv *tool, const ofz_compilation *file)
{
    const ofz_outline *outline = &file->outline;
    if (outline->suspect)
        return ofz_fail(OFFZE_ERROR_UNSUPPORTED, "%s:%u: a kernel cannot have %s",
                        outline->place_of_suspect.file, outline->place_of_suspect.line,
                        outline->suspect);
    return ofz_fail(
        OFFZE_ERROR_BUILD,
        "%s: clang accepts it, but %s cannot turn it into SPIR-V. %sOFFZE_LLVM chooses "
        "another version, which may",
        file->path, tool->program,
        ofz_is_cuda(file->clang.source)
            ? "A kernel can have no virtual function and no pointer to a function. Otherwise "
            : "");
}

static void add_module(ofz_llvm_spirv *tool, ofz_program *program, const ofz_compilation *file)
{
    ofz_arena *arena = program->arena;
    const ofz_path to = ofz_scratch_path(file->scratch, "translated.spv");
    if (!translate(tool, file, to.text) &&
        !(ofz_unroll_pointer_arrays(file->bitcode) && translate(tool, file, to.text)))
        ofz_arena_fail(arena, explain_failure(tool, file));
    size_t size;
    const void *words = ofz_arena_read_file(arena, to.text, &size);
    ofz_draft_load(program->draft, words, size / sizeof(uint32_t));
}

void ofz_run_llvm_spirv(ofz_llvm_spirv *tool, ofz_program *program, const ofz_compilation *files,
                        size_t count)
{
    for (size_t i = 0; i < count; i++) {
        ofz_bitcode *bitcode = files[i].bitcode;
        const size_t first = program->symbols.count;
        for (size_t place = 0; place < bitcode->symbols.count; place++) {
            ofz_symbol symbol = bitcode->symbols.items[place];
            if (hides(files, count, &symbol))
                ofz_bitcode_rename(bitcode, place, first + place);
            symbol.subject += first;
            symbol.file = program->draft->module_count;
            OFZ_PUSH(program->arena, &program->symbols, symbol);
        }
        add_module(tool, program, &files[i]);
    }
}
