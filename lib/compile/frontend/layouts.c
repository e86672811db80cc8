#include "compile/frontend/layouts.h"

#include "base/file.h"

#define PROBE "offze_layout_"

static bool is_unknown(const ofz_spirv_parameter *parameter)
{
    const offze_parameter *info = &parameter->info;
    return info->type.size == 0 && info->kind != OFFZE_PARAMETER_OPAQUE && !parameter->is_void;
}

static offze_status write_probes(const ofz_compilation *from, const ofz_spirv *module,
                                 const char *path, size_t *count)
{
    ofz_output probes;
    OFZ_TRY(ofz_output_open(path, &probes));
    OFZ_EACH (kernel, &module->kernels)
        OFZ_EACH (parameter, &kernel->parameters)
            if (is_unknown(parameter) && ofz_compilation_defines(from, kernel->name))
                fprintf(probes.stream,
                        "constant ulong " PROBE "%zu[] = {sizeof(%s), __alignof(%s)};\n",
                        (*count)++, parameter->info.type.name, parameter->info.type.name);
    return ofz_output_commit(&probes);
}

/* A line of the answers ends as in "[i64 16, i64 8]", and they come in the order of the probes. */
static void put_answer(FILE *out, const char **answers)
{
    const char *line = strstr(*answers, "@" PROBE);
    const char *numbers = line ? strstr(line, "[i64 ") : NULL;
    if (!numbers)
        return;
    char *end;
    unsigned long size = strtoul(numbers + strlen("[i64 "), &end, 10);
    fprintf(out, "%lu:%lu", size, strtoul(end + strlen(", i64 "), NULL, 10));
    *answers = end;
}

static offze_status add_string(const ofz_spirv_kernel *kernel, const char **answers,
                               ofz_spirv_writer *out)
{
    char *text = NULL;
    size_t length;
    FILE *stream = open_memstream(&text, &length);
    if (!stream)
        return ofz_out_of_memory();
    fprintf(stream, "kernel_arg_layout.%s.", kernel->name);
    OFZ_EACH (parameter, &kernel->parameters) {
        if (is_unknown(parameter))
            put_answer(stream, answers);
        fputc(',', stream);
    }
    bool is_whole = fclose(stream) == 0 && text;
    if (is_whole && strchr(text, ':'))
        ofz_spirv_add_string(out, text);
    free(text);
    return is_whole ? OFFZE_OK : ofz_out_of_memory();
}

offze_status ofz_add_layouts(const ofz_compilation *from, const ofz_spirv *module,
                             ofz_spirv_writer *out)
{
    const ofz_clang *clang = &from->clang;
    ofz_path probes = ofz_scratch_path(clang->scratch, "layouts.cl");
    size_t count = 0;
    OFZ_TRY(write_probes(from, module, probes.text, &count));
    if (count == 0)
        return OFFZE_OK;
    char *answers;
    const char *const flags[] = {"-w", "-S", "-emit-llvm", "-Xclang", "-disable-llvm-passes",
                                 "-o", "-",  NULL};
    offze_status status = ofz_clang_run_on(clang, probes.text, clang->input.text, flags, &answers);
    const char *next = status == OFFZE_OK && answers ? answers : "";
    /* A struct that the file never completes has no size, and then no pointer is checked. */
    if (status == OFFZE_ERROR_BUILD)
        status = OFFZE_OK;
    OFZ_EACH (kernel, &module->kernels)
        if (status == OFFZE_OK && ofz_compilation_defines(from, kernel->name))
            status = add_string(kernel, &next, out);
    free(answers);
    return status;
}
