/* What the layer's handles share: a name, a lifetime, and a count of the work that uses them. */
#ifndef OFZ_STRICT_OBJECT_H
#define OFZ_STRICT_OBJECT_H

#include "driver/strict/state/layer.h"

typedef enum strict_kind {
    STRICT_CONTEXT,
    STRICT_ALLOCATION,
    STRICT_IMPORT,
    STRICT_MODULE,
    STRICT_KERNEL,
    STRICT_POOL,
    STRICT_EVENT,
    STRICT_FENCE,
    STRICT_QUEUE,
    STRICT_LIST,
    STRICT_KIND_COUNT
} strict_kind;

/* The first member of every object. Commands and children keep a destroyed object's struct, so that
 * a late use of it can be named. */
typedef struct strict_object {
    strict_kind kind;
    char name[32]; /* such as "event 3" */
    struct strict_object *parent, *context;
    void (*dispose)(void *object); /* frees all but the struct; may be NULL */
    size_t references, children;
    size_t uses; /* by submitted commands that the host has not seen complete */
    bool is_destroyed;
} strict_object;

/* A zeroed object of `size` bytes with one reference, its handle's. NULL if memory is short. */
void *ofz_strict_create(strict_kind kind, size_t size, strict_object *parent,
                        void (*dispose)(void *object));

#define STRICT_CREATE(variable, ...)                                                               \
    variable = ofz_strict_create(__VA_ARGS__);                                                     \
    if (!(variable))                                                                               \
    return ZE_RESULT_ERROR_OUT_OF_HOST_MEMORY

/* Reports a handle that is not a live object of this kind, and gives NULL. */
void *ofz_strict_find(const void *handle, strict_kind kind);

/* Declares a variable for the handle's object, or returns. */
#define STRICT_FIND(type, variable, handle, kind)                                                  \
    __typeof__(type) *(variable) = ofz_strict_find(handle, kind);                                  \
    if (!(variable))                                                                               \
    return ZE_RESULT_ERROR_INVALID_NULL_HANDLE

ze_result_t ofz_strict_check_idle(const strict_object *object);
ze_result_t ofz_strict_check_context(const strict_object *object, const strict_object *user);

/* Destroys an object if the rules allow it. */
ze_result_t ofz_strict_destroy(const void *handle, strict_kind kind);

/* Destroys an object that the program has no handle of, whatever still uses it. */
void ofz_strict_discard(strict_object *object);

/* Destroys a new object unless `result`, which it gives back, is a success. */
ze_result_t ofz_strict_keep_if(ze_result_t result, strict_object *object);

void ofz_strict_release(strict_object *object);

#endif
