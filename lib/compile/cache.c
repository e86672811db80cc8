/* A file of the cache holds a checksum, a key and a product. The key is the whole recipe, so two
 * recipes can share a file's name and still never be taken for each other. */
#include "compile/cache.h"

#include <dirent.h>
#include <fcntl.h>
#include <gnu/libc-version.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include <zlib.h>

#include "base/environment.h"
#include "base/file.h"

#define SUFFIX ".offze-cache"

enum { MOST_BYTES = 512 << 20, CHECKSUM_BYTES = sizeof(uint32_t) };

typedef struct entry {
    ofz_path folder, path;
    char *key;
    size_t key_size;
} entry;

static offze_status name_folder(ofz_path *folder)
{
    const char *chosen = ofz_env_text(OFZ_ENV_CACHE_DIR);
    const char *base = ofz_env_text(OFZ_ENV_XDG_CACHE_HOME), *home = ofz_env_text(OFZ_ENV_HOME);
    if (chosen)
        return ofz_path_format(folder, "%s", chosen);
    if (base)
        return ofz_path_format(folder, "%s/offze", base);
    return home ? ofz_path_format(folder, "%s/.cache/offze", home) : OFFZE_ERROR_NOT_FOUND;
}

/* What it holds is run, so nobody else may be able to write there. */
static bool open_folder(ofz_path *folder)
{
    struct stat status;
    if (name_folder(folder) != OFFZE_OK)
        return false;
    for (char *slash = folder->text; (slash = strchr(slash + 1, '/')); *slash = '/') {
        *slash = '\0';
        mkdir(folder->text, S_IRWXU);
    }
    mkdir(folder->text, S_IRWXU);
    return stat(folder->text, &status) == 0 && S_ISDIR(status.st_mode) &&
           (status.st_uid == geteuid() || status.st_uid == 0) &&
           !(status.st_mode & (S_IWGRP | S_IWOTH));
}

/* A shared object needs the C library that it was linked with, or a later one. */
static bool find_entry(const ofz_recipe *recipe, entry *self)
{
    FILE *key = open_folder(&self->folder) ? open_memstream(&self->key, &self->key_size) : NULL;
    if (!key)
        return false;
    fprintf(key, "%s %zu", gnu_get_libc_version(), recipe->length);
    for (const char *const *option = recipe->options; *option; option++)
        fprintf(key, " %s", *option);
    fputc('\n', key);
    fwrite(recipe->text, 1, recipe->length, key);
    const bool has_failed = ferror(key);
    if (fclose(key) != 0 || has_failed || !self->key)
        return false;
    const Bytef *bytes = (const Bytef *)self->key;
    return ofz_path_format(&self->path, "%s/%08lx%08lx" SUFFIX, self->folder.text,
                           crc32_z(0, bytes, self->key_size),
                           adler32_z(1, bytes, self->key_size)) == OFFZE_OK;
}

static uint32_t checksum_of(const void *product, size_t size)
{
    return (uint32_t)crc32_z(0, product, size);
}

static bool load(const entry *self, void **bytes, size_t *size)
{
    const size_t start = CHECKSUM_BYTES + self->key_size;
    size_t length;
    void *whole;
    if (ofz_file_read(self->path.text, UINT32_MAX, &whole, &length) != OFFZE_OK)
        return false;
    const char *file = whole;
    const uint32_t checksum = length > start ? checksum_of(file + start, length - start) : 0;
    if (length <= start || memcmp(file, &checksum, CHECKSUM_BYTES) != 0 ||
        memcmp(file + CHECKSUM_BYTES, self->key, self->key_size) != 0) {
        free(whole);
        return false;
    }
    *size = length - start;
    *bytes = memmove(whole, file + start, *size);
    utimensat(AT_FDCWD, self->path.text, NULL, 0); /* so that it is among the last to go */
    return true;
}

/* Removes the files that were last used before `cutoff`. Gives the bytes of the rest, and the mean
 * time of their last uses. */
static uint64_t sweep(DIR *folder, double cutoff, double *mean_time)
{
    uint64_t bytes = 0;
    double times = 0, count = 0;
    rewinddir(folder);
    for (const struct dirent *each; (each = readdir(folder));) {
        const char *suffix = strchr(each->d_name, '.');
        struct stat status;
        if (!suffix || strcmp(suffix, SUFFIX) != 0 ||
            fstatat(dirfd(folder), each->d_name, &status, AT_SYMLINK_NOFOLLOW) != 0 ||
            ((double)status.st_mtime <= cutoff && unlinkat(dirfd(folder), each->d_name, 0) == 0))
            continue;
        bytes += (uint64_t)status.st_size;
        times += (double)status.st_mtime;
        count++;
    }
    *mean_time = times / OFZ_MAX(count, 1);
    return bytes;
}

static void store(const entry *self, const void *bytes, size_t size)
{
    DIR *folder = opendir(self->folder.text);
    double mean_time;
    if (folder && sweep(folder, -1, &mean_time) > MOST_BYTES)
        sweep(folder, mean_time, &mean_time);
    if (folder)
        closedir(folder);
    const uint32_t checksum = checksum_of(bytes, size);
    ofz_output output;
    if (ofz_output_open(self->path.text, &output) != OFFZE_OK)
        return;
    fwrite(&checksum, CHECKSUM_BYTES, 1, output.stream);
    fwrite(self->key, 1, self->key_size, output.stream);
    fwrite(bytes, 1, size, output.stream);
    ofz_output_commit(&output);
}

offze_status ofz_follow_recipe(const ofz_recipe *recipe, bool uses_cache, void **bytes,
                               size_t *size)
{
    entry found = {.key = NULL};
    offze_status status = OFFZE_OK;
    uses_cache = uses_cache && find_entry(recipe, &found);
    if (!uses_cache || !load(&found, bytes, size)) {
        status = recipe->compile(recipe, bytes, size);
        if (uses_cache && status == OFFZE_OK)
            store(&found, *bytes, *size);
    }
    free(found.key);
    return status;
}
