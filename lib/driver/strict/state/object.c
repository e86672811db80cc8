#include "driver/strict/state/object.h"

#include <search.h>
#include <stdio.h>

static const char *const kind_names[STRICT_KIND_COUNT] = {
    [STRICT_CONTEXT] = "context", [STRICT_ALLOCATION] = "allocation", [STRICT_MODULE] = "module",
    [STRICT_KERNEL] = "kernel",   [STRICT_POOL] = "event pool",       [STRICT_EVENT] = "event",
    [STRICT_FENCE] = "fence",     [STRICT_QUEUE] = "queue",           [STRICT_LIST] = "list",
    [STRICT_IMPORT] = "import",
};

static void *live_objects;

static int compare_addresses(const void *a, const void *b)
{
    return ((uintptr_t)a > (uintptr_t)b) - ((uintptr_t)a < (uintptr_t)b);
}

void *ofz_strict_create(strict_kind kind, size_t size, strict_object *parent,
                        void (*dispose)(void *object))
{
    static size_t created[STRICT_KIND_COUNT];
    strict_object *object = calloc(1, size);
    if (!object || !tsearch(object, &live_objects, compare_addresses)) {
        free(object);
        return NULL;
    }
    *object = (strict_object){.kind = kind,
                              .parent = parent,
                              .context = parent ? parent->context : object,
                              .dispose = dispose,
                              .references = 1};
    snprintf(object->name, sizeof object->name, "%s %zu", kind_names[kind], ++created[kind]);
    if (parent) {
        parent->references++;
        parent->children++;
    }
    return object;
}

void *ofz_strict_find(const void *handle, strict_kind kind)
{
    strict_object **found = tfind(handle, &live_objects, compare_addresses);
    if (found && (*found)->kind == kind)
        return *found;
    ofz_strict_report("the handle %p is no live %s", handle, kind_names[kind]);
    return NULL;
}

ze_result_t ofz_strict_check_idle(const strict_object *object)
{
    STRICT_RULE(object->uses == 0, HANDLE_OBJECT_IN_USE,
                "%s is in use by work that the host has not waited for", object->name);
    return ZE_RESULT_SUCCESS;
}

ze_result_t ofz_strict_check_context(const strict_object *object, const strict_object *user)
{
    STRICT_RULE(object->context == user->context, INVALID_ARGUMENT, "%s belongs to %s, not to %s",
                object->name, object->context->name, user->context->name);
    return ZE_RESULT_SUCCESS;
}

void ofz_strict_discard(strict_object *object)
{
    tdelete(object, &live_objects, compare_addresses);
    object->is_destroyed = true;
    if (object->dispose)
        object->dispose(object);
    if (object->parent)
        object->parent->children--;
    ofz_strict_release(object);
}

ze_result_t ofz_strict_destroy(const void *handle, strict_kind kind)
{
    STRICT_FIND(strict_object, object, handle, kind);
    OFZ_ZE_TRY(ofz_strict_check_idle(object));
    STRICT_RULE(object->children == 0 || kind == STRICT_CONTEXT, HANDLE_OBJECT_IN_USE,
                "%s must outlive the %zu handles made from it", object->name, object->children);
    ofz_strict_discard(object);
    return ZE_RESULT_SUCCESS;
}

ze_result_t ofz_strict_keep_if(ze_result_t result, strict_object *object)
{
    if (result != ZE_RESULT_SUCCESS)
        ofz_strict_discard(object);
    return result;
}

void ofz_strict_release(strict_object *object)
{
    while (object && --object->references == 0) {
        strict_object *parent = object->parent;
        free(object);
        object = parent;
    }
}
