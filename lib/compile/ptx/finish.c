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

/* To store the low bits of a register that last held a float, ptxas converts the number. So those
 * bits go through a register of their own. */
static bool put_narrow_store(FILE *out, const char *line)
{
    char operation[32], address[128], from[32];
    if (sscanf(line, "%31s [%127[^]]], %%r%31[^;]", operation, address, from) != 3 ||
        !ofz_starts_with(operation, "st."))
        return false;
    const long stored = strtol(strrchr(operation, '.') + 2, NULL, 10);
    const int held = *from == 'd' ? 64 : *from == 's' ? 16 : 32, low = OFZ_MIN(held, 32);
    if (stored >= held)
        return false;
    fprintf(out, "{.reg .b%d low; cvt.u%d.u%d low,%%r%s; %s [%s],low;}\n", low, low, low, from,
            operation, address);
    return true;
}

/* ptxas keeps a 17th bit of these, when the short is the most negative one. */
static bool put_short_negation(FILE *out, const char *line)
{
    char name[4], to[32], from[32];
    if (sscanf(line, "%3[a-z].s16 %31[^,], %31[^;]", name, to, from) != 3 ||
        (strcmp(name, "neg") != 0 && strcmp(name, "abs") != 0))
        return false;
    fprintf(out, "{.reg .b32 wide; cvt.s32.s16 wide,%s; %s.s32 wide,wide; cvt.u16.u32 %s,wide;}\n",
            from, name, to);
    return true;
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
        else if (*line && !put_narrow_store(out, line) && !put_short_negation(out, line))
            put_squeezed(out, line);
    }
    return OFFZE_OK;
}
