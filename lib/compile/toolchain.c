#include "compile/toolchain.h"

#include <stdio.h>
#include <string.h>

#include "base/environment.h"
#include "base/vector.h"

enum { OLDEST_LLVM = 14, NEWEST_LLVM = 40 };

typedef struct llvm_tool {
    unsigned bit;
    const char *name, *package;
    size_t offset; /* of its path in an ofz_toolchain */
} llvm_tool;

static const llvm_tool llvm_tools[] = {
    {OFZ_TOOL_LLVM_SPIRV, "llvm-spirv", "llvm-spirv", offsetof(ofz_toolchain, llvm_spirv)},
    {OFZ_TOOL_CLANG, "clang", "clang", offsetof(ofz_toolchain, clang)},
};

typedef struct llvm_search {
    unsigned wanted;
    const char *folder; /* or NULL for PATH */
    /* Of each tool under its plain name: asking means running it, so it is asked once. */
    struct {
        bool asked;
        unsigned version;
    } plain[OFZ_COUNT(llvm_tools)];
    /* The version that came nearest to a whole set, and the first tool that it lacks. */
    struct {
        unsigned version, found;
        const llvm_tool *missing;
    } nearest;
} llvm_search;

/* Gives 0 for a program that does not say. */
static offze_status ask_version(const char *program, unsigned *version)
{
    static const char marker[] = "version ";
    char *log;
    offze_status status = ofz_process_run((const char *[]){program, "--version", NULL}, &log);
    const char *found = status == OFFZE_OK && log ? strstr(log, marker) : NULL;
    *version = found ? (unsigned)strtoul(found + strlen(marker), NULL, 10) : 0;
    free(log);
    return status == OFFZE_ERROR_OUT_OF_MEMORY ? status : OFFZE_OK;
}

static offze_status find_llvm_tool(llvm_search *search, size_t index, unsigned version,
                                   ofz_path *path, bool *found)
{
    char suffixed[NAME_MAX];
    snprintf(suffixed, sizeof suffixed, "%s-%u", llvm_tools[index].name, version);
    *found = ofz_process_find(search->folder, suffixed, path);
    if (*found || !ofz_process_find(search->folder, llvm_tools[index].name, path))
        return OFFZE_OK;
    if (!search->plain[index].asked)
        OFZ_TRY(ask_version(path->text, &search->plain[index].version));
    search->plain[index].asked = true;
    *found = search->plain[index].version == version;
    return OFFZE_OK;
}

/* Sets tools->llvm_version if this version has every tool that is wanted. */
static offze_status try_version(llvm_search *search, unsigned version, ofz_toolchain *tools)
{
    unsigned found_count = 0;
    for (size_t i = 0; i < OFZ_COUNT(llvm_tools); i++) {
        if (!(search->wanted & llvm_tools[i].bit))
            continue;
        bool found;
        ofz_path *path = (ofz_path *)((char *)tools + llvm_tools[i].offset);
        OFZ_TRY(find_llvm_tool(search, i, version, path, &found));
        if (found) {
            found_count++;
            continue;
        }
        if (!search->nearest.missing ||
            (found_count >= search->nearest.found && version > OLDEST_LLVM)) {
            search->nearest.version = version;
            search->nearest.found = found_count;
            search->nearest.missing = &llvm_tools[i];
        }
        return OFFZE_OK;
    }
    tools->llvm_version = version;
    return OFFZE_OK;
}

static offze_status try_all_versions(llvm_search *search, ofz_toolchain *tools)
{
    for (unsigned version = NEWEST_LLVM; version >= OLDEST_LLVM && !tools->llvm_version; version--)
        OFZ_TRY(try_version(search, version, tools));
    return OFFZE_OK;
}

/* oneAPI keeps the two tools of the front end out of PATH, in a folder beside icx. Its clang gives
 * only oneAPI's own version, but tools that come together suit each other. */
static offze_status try_oneapi(const llvm_search *search, ofz_toolchain *tools)
{
    ofz_path icx, folders;
    char real[PATH_MAX];
    if (!(search->wanted & OFZ_TOOL_CLANG))
        return OFFZE_OK;
    if (ofz_process_find(search->folder, "icx", &icx) && realpath(icx.text, real))
        OFZ_TRY(ofz_path_format(&folders, "%.*s/compiler", (int)(strrchr(real, '/') - real), real));
    else if (search->folder && ofz_process_find(search->folder, "../icx", &icx))
        OFZ_TRY(ofz_path_format(&folders, "%s", search->folder));
    else
        return OFFZE_OK;
    if (!ofz_process_find(folders.text, "clang", &tools->clang) ||
        !ofz_process_find(folders.text, "llvm-spirv", &tools->llvm_spirv))
        return OFFZE_OK;
    return ask_version(tools->llvm_spirv.text, &tools->llvm_version);
}

static offze_status find_llvm(unsigned wanted, ofz_toolchain *tools)
{
    llvm_search search = {.wanted = wanted};
    const char *choice = ofz_env_text(OFZ_ENV_LLVM);
    if (choice && *choice && !choice[strspn(choice, "0123456789")]) {
        unsigned long version = strtoul(choice, NULL, 10);
        if (version < OLDEST_LLVM || version > NEWEST_LLVM)
            return ofz_fail(OFFZE_ERROR_NOT_FOUND, "OFFZE_LLVM is %s, but must be from %d to %d",
                            choice, OLDEST_LLVM, NEWEST_LLVM);
        OFZ_TRY(try_version(&search, (unsigned)version, tools));
    } else {
        search.folder = choice && *choice ? choice : NULL;
        OFZ_TRY(try_all_versions(&search, tools));
        if (!tools->llvm_version)
            OFZ_TRY(try_oneapi(&search, tools));
    }
    if (tools->llvm_version || !search.nearest.missing)
        return OFFZE_OK;
    return ofz_fail(
        OFFZE_ERROR_NOT_FOUND,
        "%s of LLVM %u is not in %s: install the package %s-%u, or set OFFZE_LLVM to "
        "the folder of LLVM tools that are all of one version, or to that of oneAPI's icx",
        search.nearest.missing->name, search.nearest.version,
        search.folder ? search.folder : "PATH", search.nearest.missing->package,
        search.nearest.version);
}

static offze_status find_program(const char *name, const char *package, ofz_path *path)
{
    if (ofz_process_find(NULL, name, path))
        return OFFZE_OK;
    return ofz_fail(OFFZE_ERROR_NOT_FOUND, "%s is not in PATH: install the package %s", name,
                    package);
}

offze_status ofz_toolchain_find(unsigned wanted, ofz_toolchain *tools)
{
    memset(tools, 0, sizeof *tools);
    OFZ_TRY(find_llvm(wanted, tools));
    if (wanted & OFZ_TOOL_OCLOC)
        OFZ_TRY(find_program("ocloc", "intel-opencl-icd", &tools->ocloc));
    return OFFZE_OK;
}
