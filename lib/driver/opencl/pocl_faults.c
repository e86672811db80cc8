/* Faults of certain releases of PoCL and of their LLVM, which no form of a kernel's text avoids.
 * A remedy does nothing if it does not find what it expects. */
#include <dlfcn.h>
#include <link.h>
#include <sys/mman.h>
#include <unistd.h>

#include "driver/opencl/opencl.h"

typedef void any_function(void);

typedef struct redirection {
    const char *name;
    any_function *replacement;
} redirection;

/* NOLINTBEGIN(performance-no-int-to-ptr): ELF gives addresses as numbers */

static const Elf64_Phdr *find_segment(const struct dl_phdr_info *library, uint32_t type)
{
    static const Elf64_Phdr none;
    for (size_t i = 0; i < library->dlpi_phnum; i++)
        if (library->dlpi_phdr[i].p_type == type)
            return &library->dlpi_phdr[i];
    return &none;
}

static void write_slot(const struct dl_phdr_info *library, uintptr_t offset, any_function *value)
{
    const Elf64_Phdr *sealed = find_segment(library, PT_GNU_RELRO);
    const uintptr_t page_bytes = (uintptr_t)getpagesize(), slot = library->dlpi_addr + offset;
    void *page = (void *)(slot - slot % page_bytes);
    if (mprotect(page, page_bytes, PROT_READ | PROT_WRITE) != 0)
        return;
    *(any_function **)slot = value;
    if (offset >= sealed->p_vaddr &&
        offset / page_bytes < (sealed->p_vaddr + sealed->p_memsz) / page_bytes)
        mprotect(page, page_bytes, PROT_READ);
}

static int redirect_in(struct dl_phdr_info *library, size_t size, void *data)
{
    static const int tables[][2] = {{DT_JMPREL, DT_PLTRELSZ}, {DT_RELA, DT_RELASZ}};
    const redirection *wanted = data;
    uintptr_t tags[DT_NUM] = {0};
    (void)size;
    if (!strstr(library->dlpi_name, "/libpocl"))
        return 0;
    const uintptr_t dynamic = library->dlpi_addr + find_segment(library, PT_DYNAMIC)->p_vaddr;
    for (const Elf64_Dyn *entry = (void *)dynamic; entry->d_tag != DT_NULL; entry++)
        if (entry->d_tag < DT_NUM)
            tags[entry->d_tag] = entry->d_un.d_ptr; /* glibc has made the addresses absolute */
    const Elf64_Sym *symbols = (void *)tags[DT_SYMTAB];
    const char *names = (void *)tags[DT_STRTAB];
    for (size_t i = 0; i < OFZ_COUNT(tables) && tags[DT_SYMTAB] > library->dlpi_addr; i++) {
        const Elf64_Rela *imports = (void *)tags[tables[i][0]];
        for (size_t j = 0; j < tags[tables[i][1]] / sizeof *imports; j++)
            if (strcmp(names + symbols[ELF64_R_SYM(imports[j].r_info)].st_name, wanted->name) == 0)
                write_slot(library, imports[j].r_offset, wanted->replacement);
    }
    return 0;
}

/* NOLINTEND(performance-no-int-to-ptr) */

/* Makes PoCL's libraries call `replacement` where they import the function `name`. */
static void redirect(const char *name, any_function *replacement)
{
    dl_iterate_phdr(redirect_in, &(redirection){name, replacement});
}

/* Looks in PoCL's library and in those that it needs, since the process may have other LLVMs. */
static any_function *find_function(cl_platform_id platform, const char *name)
{
    Dl_info place;
    any_function *found = NULL;
    void *pocl = dladdr(platform, &place) ? dlopen(place.dli_fname, RTLD_LAZY | RTLD_NOLOAD) : NULL;
    if (pocl)
        *(void **)&found = dlsym(pocl, name);
    return found;
}

/* This function of LLVM's ignores errors, and keeps the options that were set before. */
static void set_llvm_option(cl_platform_id platform, const char *option)
{
    typedef void parser(int count, const char *const *arguments, const char *overview);
    parser *parse = (parser *)find_function(platform, "LLVMParseCommandLineOptions");
    if (parse)
        parse(2, (const char *[]){"offze", option}, "");
}

/* Two of the passes that PoCL asks LLVM for by name are faulty.
 *
 * In a kernel that has a barrier, and from PoCL 7 on in any, "implicit-loop-barriers" puts barriers
 * into each inner loop that it believes all work-items to enter. It believes that of a loop inside
 * one that some have left, and those then go on. So the pass is left out.
 *
 * From LLVM 18 on, a bare "instcombine" ends the process if a second round would still find
 * something to combine. That check is for LLVM's own tests, and no option turns it off. */
static const char loop_barriers[] = "implicit-loop-barriers";

/* LLVM's methods as x86-64 passes their result, their object and their text. The first serves the
 * old pass manager, and the second the new one. */
typedef void *pass_finder(void *registry, const char *name, size_t length);
typedef void *pipeline_parser(void *error, void *builder, void *passes, const char *text,
                              size_t length);
static pass_finder *find_pass;
static pipeline_parser *parse_pipeline;
static unsigned long llvm_version;

static void *find_sound_pass(void *registry, const char *name, size_t length)
{
    static const char harmless[] = "domtree";
    bool is_faulty = length == strlen(loop_barriers) && memcmp(name, loop_barriers, length) == 0;
    return is_faulty ? find_pass(registry, harmless, strlen(harmless))
                     : find_pass(registry, name, length);
}

/* `text` must have room. */
static void replace(char *text, const char *old, const char *new)
{
    char *found = strstr(text, old);
    if (!found)
        return;
    memmove(found + strlen(new), found + strlen(old), strlen(found + strlen(old)) + 1);
    memcpy(found, new, strlen(new)); /* NOLINT(bugprone-not-null-terminated-result) */
}

static void *parse_sound_pipeline(void *error, void *builder, void *passes, const char *text,
                                  size_t length)
{
    static const char unchecked[] = "(instcombine<no-verify-fixpoint>)";
    char mended[8192] = "";
    if (length + sizeof unchecked > sizeof mended)
        return parse_pipeline(error, builder, passes, text, length);
    memcpy(mended, text, length);
    replace(mended, loop_barriers, "no-op-loop");
    if (llvm_version >= 18)
        replace(mended, "(instcombine)", unchecked);
    return parse_pipeline(error, builder, passes, mended, strlen(mended));
}

static void replace_faulty_passes(cl_platform_id platform)
{
    static const char finder[] = "_ZNK4llvm12PassRegistry11getPassInfoENS_9StringRefE";
    static const char parser[] = "_ZN4llvm11PassBuilder17parsePassPipelineERNS_11PassManagerINS_"
                                 "6ModuleENS_15AnalysisManagerIS2_JEEEJEEENS_9StringRefE";
    find_pass = (pass_finder *)find_function(platform, finder);
    parse_pipeline = (pipeline_parser *)find_function(platform, parser);
    if (find_pass)
        redirect(finder, (any_function *)find_sound_pass);
    if (parse_pipeline)
        redirect(parser, (any_function *)parse_sound_pipeline);
}

/* PoCL counts the launches that use each loaded version of a kernel, but a launch that ends lowers
 * the count of the version that was used last, and aborts if that is 0. The counts serve only to
 * unload code, which PoCL 3.1 never does anyway, since it counts each launch twice. */
static void keep_kernel_loaded(void)
{
}

void ofz_cl_mend_pocl(cl_platform_id platform, unsigned long pocl_version)
{
    char text[1024] = "";
    clGetPlatformInfo(platform, CL_PLATFORM_VERSION, sizeof text - 1, text, NULL);
    const char *llvm = strstr(text, "LLVM ");
    llvm_version = llvm ? strtoul(llvm + strlen("LLVM "), NULL, 10) : 0;
    /* LLVM 15's SLP vectorizer drops an insertion or hangs where a lane is written twice. And any
     * version may shift lanes that it will not use by more than their width, which newer back ends
     * for AVX-512 wrongly take to give zero. Ordinary scalar text leads to both. */
    set_llvm_option(platform, "-vectorize-slp=false");
    /* A variable that lives across a barrier becomes an array for the group. The end of one
     * work-item's variable would let another array take the place of all of them. */
    if (pocl_version >= 4)
        set_llvm_option(platform, "-no-stack-coloring");
#ifdef __x86_64__
    replace_faulty_passes(platform);
#endif
    if (pocl_version < 6)
        redirect("pocl_release_dlhandle_cache", keep_kernel_loaded);
    /* Rather than keep a value across a barrier, PoCL would load it again, whatever was stored. */
    if (pocl_version >= 7)
        setenv("POCL_PREGION_VALUE_REMAT", "0", 0);
}
