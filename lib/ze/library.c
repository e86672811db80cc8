#include "ze/library.h"

#include <dlfcn.h>
#include <limits.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/environment.h"
#include "base/guest.h"

static offze_status load(ofz_ze_library *library, const char *path, void (*fill)(ofz_ze *, void *))
{
    void *handle = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    if (!handle)
        return ofz_fail(OFFZE_ERROR_NO_DEVICE, "%s", dlerror());
    struct link_map *map;
    library->handle = handle;
    library->path = dlinfo(handle, RTLD_DI_LINKMAP, &map) == 0 ? map->l_name : "";
    fill(&library->ze, handle);

    /* No flags: the first caller's would decide which drivers the whole process gets. */
    if (OFZ_ZE(&library->ze, zeInit, 0) == OFFZE_OK)
        return OFFZE_OK;
    const char *reason = "no Level Zero driver with a device is installed";
    if (fill == ofz_ze_fill_from_driver && library->ze.zeDriverGetLastErrorDescription)
        library->ze.zeDriverGetLastErrorDescription(NULL, &reason); /* ours need no handle */
    ofz_error_set(OFFZE_ERROR_NO_DEVICE, offze_last_error()->ze_result, "%s (%s)", reason,
                  offze_last_error()->message);
    return OFFZE_ERROR_NO_DEVICE;
}

static offze_status open_library(ofz_ze_library *library, const char *path,
                                 void (*fill)(ofz_ze *, void *))
{
    ofz_host_state host;
    ofz_guest_enter(&host);
    offze_status status = load(library, path, fill);
    ofz_guest_leave(&host);
    return status;
}

offze_status ofz_ze_open_loader(ofz_ze_library *library)
{
    return open_library(library, "libze_loader.so.1", ofz_ze_fill_from_loader);
}

ze_driver_handle_t ofz_ze_unwrap_driver(const ofz_ze_library *library, ze_driver_handle_t driver)
{
    enum { DRIVER_HANDLE = 0 };
    ze_result_t (*translate)(int type, void *wrapped, void **own);
    void *symbol = dlsym(library->handle, "zelLoaderTranslateHandle"), *own = driver;
    memcpy(&translate, &symbol, sizeof translate);
    if (translate) /* only a loader has it */
        translate(DRIVER_HANDLE, driver, &own);
    return own;
}

/* The folder of the file that holds this code: liboffze.so, or a statically linked program. It is
 * resolved on loading, before the program can leave the folder that a relative path starts from. */
static char own_folder[PATH_MAX];

__attribute__((constructor)) static void find_own_folder(void)
{
    Dl_info info;
    struct link_map *map;
    if (!dladdr1(own_folder, &info, (void **)&map, RTLD_DL_LINKMAP) ||
        !realpath(map->l_name[0] ? map->l_name : "/proc/self/exe", own_folder))
        own_folder[0] = '\0';
    char *slash = strrchr(own_folder, '/');
    if (slash)
        *slash = '\0';
}

static bool find_in(const char *folder, const char *below, const char *file, char path[PATH_MAX])
{
    return folder[0] && snprintf(path, PATH_MAX, "%s/%s%s", folder, below, file) < PATH_MAX &&
           access(path, F_OK) == 0;
}

offze_status ofz_ze_open_bundled(ofz_ze_library *library, const char *name)
{
    char file[64], path[PATH_MAX];
    snprintf(file, sizeof file, "libze_offze_%s.so", name);

    const char *chosen = ofz_env_text(OFZ_ENV_DRIVER_DIR);
    if (chosen) {
        if (!find_in(chosen, "", file, path))
            return ofz_fail(OFFZE_ERROR_NO_DEVICE, "%s is not in OFFZE_DRIVER_DIR (%s)", file,
                            chosen);
        return open_library(library, path, ofz_ze_fill_from_driver);
    }
    /* The bare name is for statically linked programs, whose run path has the drivers' folder. */
    bool found = find_in(own_folder, "offze/", file, path) ||
                 find_in(own_folder, "../lib/offze/", file, path);
    return open_library(library, found ? path : file, ofz_ze_fill_from_driver);
}
