#include "compile/ptx/finish.h"

#include "image/ptx.h"
#include "spirv/code.h"

static char *without_comment_and_blanks(char *line)
{
    line += strspn(line, " \t");
    char *end = ofz_starts_with(line, ".file") ? NULL : strstr(line, "//");
    if (!end)
        end = strchr(line, '\0');
    while (end > line && strchr(" \t", end[-1]))
        end--;
    *end = '\0';
    return line;
}

/* Of an instruction, whose operands need no blanks between them. */
static void put_squeezed(FILE *out, const char *line)
{
    for (const char *at = line; *at; at++)
        if (*line == '.' || !(*at == '\t' ? at[-1] == ' ' : *at == ' ' && at[-1] == ','))
            fputc(*at, out);
    fputc('\n', out);
}

/* Two kinds of instruction that ptxas, as of CUDA 13.0, gets wrong are written in another way. It
 * keeps a 17th bit of a negated short. And to store the low bits of a register that last held a
 * float, it converts the number, unless the store's type says that it is an integer. */
static void put_instruction(FILE *out, char *line)
{
    char *type = ofz_starts_with(line, "st.") ? strchr(line, ' ') : NULL;
    while (type && type[-1] != '.')
        type--;
    if (type && (ofz_starts_with(type, "b8 ") || ofz_starts_with(type, "b16 ") ||
                 (ofz_starts_with(type, "b32 ") && strstr(strchrnul(line, ']'), "%rd"))))
        *type = 'u';

    char to[32], from[32];
    if (sscanf(line, "neg.s16 %31[^,], %31[^;]", to, from) == 2)
        fprintf(out, "sub.s16 %s,0,%s;\n", to, from);
    else if (sscanf(line, "abs.s16 %31[^,], %31[^;]", to, from) == 2)
        fprintf(out, "{.reg .b16 t; sub.s16 t,0,%s; max.s16 %s,%s,t;}\n", from, to, from);
    else
        put_squeezed(out, line);
}

/* Gives the kernel whose entry the line starts, or NULL. */
static const ofz_spirv_kernel *find_entry(const char *line, const ofz_native_contents *contents)
{
    static const char start[] = ".visible .entry " OFZ_SOURCE_ENTRY_PREFIX;
    size_t number =
        ofz_starts_with(line, start) ? strtoul(line + strlen(start), NULL, 10) : SIZE_MAX;
    return number < contents->kernels.count ? contents->kernels.items[number] : NULL;
}

static offze_status put_entry(FILE *out, const ofz_spirv_kernel *kernel)
{
    char *name = ofz_ptx_entry_name(kernel->name);
    if (!name)
        return ofz_out_of_memory();
    fprintf(out, ".visible .entry %s(\n", name);
    free(name);
    return OFFZE_OK;
}

offze_status ofz_ptx_finish(FILE *out, char *assembly, const ofz_native_contents *contents)
{
    const uint32_t *required = NULL;
    for (char *line; (line = strsep(&assembly, "\n"));) {
        line = without_comment_and_blanks(line);
        const ofz_spirv_kernel *kernel = find_entry(line, contents);
        if (ofz_starts_with(line, ".extern .func") && !strstr(line, " vprintf"))
            return ofz_fail(OFFZE_ERROR_BUILD, "the installed libclc lacks %s",
                            strrchr(line, ' ') + 1);
        /* Knowing the group's size, ptxas never takes more registers than it leaves room for. */
        if (required && required[0] && strcmp(line, "{") == 0)
            fprintf(out, ".reqntid %u, %u, %u\n", required[0], required[1], required[2]);
        if (kernel || strcmp(line, "{") == 0)
            required = kernel ? kernel->required_local : NULL;
        if (kernel)
            OFZ_TRY(put_entry(out, kernel));
        else if (*line)
            put_instruction(out, line);
    }
    return OFFZE_OK;
}
