#include "runtime/buffer/shadow.h"

#include "runtime/check.h"

enum { POISON = 0xff };

typedef struct ofz_shadow {
    ofz_interval given; /* among `claims` */
    const offze_buffer *root;
    bool is_hidden;
} ofz_shadow;

static ofz_lock lock = OFZ_LOCK(CHECK); /* guards the claims */
static ofz_intervals claims;

static char *shadow_bytes(const offze_buffer *view)
{
    return view->storage->replicas.items[OFZ_HOST_COPY].memory + view->bytes.begin;
}

/* NULL unless the program's memory differs from the shadow. */
static ofz_shadow *writable_shadow(const offze_buffer *view)
{
    return view->info.type.is_const ? NULL : view->storage->shadow;
}

static offze_status claim(ofz_shadow *shadow)
{
    const ofz_shadow *other = NULL;
    ofz_lock_take(&lock);
    do
        other = ofz_intervals_find(&claims, shadow->given.begin, shadow->given.end, other);
    while (other && other->root->info.type.is_const && shadow->root->info.type.is_const);
    offze_status status = OFFZE_OK;
    if (other)
        status = ofz_fail(OFFZE_ERROR_INVALID_POINTER,
                          "%s has host bytes that %s still owns: use offze_buffer_create_sub",
                          OFZ_BUFFER_TEXT(shadow->root), OFZ_BUFFER_TEXT(other->root));
    else
        ofz_intervals_add(&claims, &shadow->given);
    ofz_lock_release(&lock);
    return other ? ofz_check_report(status) : OFFZE_OK;
}

offze_status ofz_shadow_create(offze_buffer *root)
{
    enum { ALIGNMENT = 128 };
    size_t bytes = root->info.bytes, start = (uintptr_t)root->info.host;
    if (!ofz_checking() || !start || !bytes)
        return OFFZE_OK;
    ofz_shadow *shadow = malloc(sizeof *shadow);
    char *copy = aligned_alloc(ALIGNMENT, (bytes / ALIGNMENT + 1) * ALIGNMENT);
    if (shadow)
        *shadow = (ofz_shadow){{.begin = start, .end = start + bytes}, .root = root};
    offze_status status = shadow && copy ? claim(shadow) : ofz_out_of_memory();
    if (status != OFFZE_OK) {
        free(shadow);
        free(copy);
        return status;
    }
    root->storage->shadow = shadow;
    root->storage->replicas.items[OFZ_HOST_COPY] =
        (ofz_replica){.memory = memcpy(copy, root->info.host, bytes)};
    ofz_shadow_hide(root);
    return OFFZE_OK;
}

offze_status ofz_shadow_check(const offze_buffer *view)
{
    const ofz_shadow *shadow = view->storage->shadow;
    const char *given = view->info.host;
    bool is_const = view->info.type.is_const;
    for (size_t i = 0; shadow && (shadow->is_hidden || is_const) && i < view->info.bytes; i++)
        if (given[i] != (is_const ? shadow_bytes(view)[i] : (char)POISON))
            return ofz_check_report(ofz_fail(
                OFFZE_ERROR_NOT_MAPPED, "the host wrote to element %zu of %s without mapping it",
                i / view->info.type.size, OFZ_BUFFER_TEXT(view)));
    return OFFZE_OK;
}

void ofz_shadow_save(const offze_buffer *view)
{
    if (writable_shadow(view) && view->mapped_for & OFFZE_WRITE)
        memcpy(shadow_bytes(view), view->info.host, view->info.bytes);
}

/* What has been written through other maps of these bytes must not be lost. */
void ofz_shadow_show(const offze_buffer *view, void **host)
{
    const ofz_interval *bytes = &view->bytes;
    if (view->storage->shadow)
        *host = view->info.host;
    if (!writable_shadow(view))
        return;
    for (const offze_buffer *other = NULL;
         (other = ofz_intervals_find(&view->storage->maps, bytes->begin, bytes->end, other));)
        ofz_shadow_save(other);
    memcpy(view->info.host, shadow_bytes(view), view->info.bytes);
    view->storage->shadow->is_hidden = false;
}

void ofz_shadow_hide(const offze_buffer *view)
{
    ofz_shadow *shadow = writable_shadow(view);
    if (!shadow || shadow->is_hidden || view->storage->maps.root)
        return;
    memset(shadow->root->info.host, POISON, view->storage->bytes);
    shadow->is_hidden = true;
}

void ofz_shadow_destroy(offze_buffer *root)
{
    ofz_shadow *shadow = root->storage->shadow;
    if (!shadow)
        return;
    if (writable_shadow(root))
        memcpy(root->info.host, shadow_bytes(root), root->info.bytes);
    ofz_lock_take(&lock);
    ofz_intervals_remove(&claims, &shadow->given);
    ofz_lock_release(&lock);
    free(shadow);
    root->storage->shadow = NULL;
}
