#include "driver/strict/run/command.h"

#include <stdio.h>
#include <string.h>

strict_command *ofz_strict_new_command(strict_command_kind kind, strict_object *origin,
                                       const void *bytes, size_t size)
{
    strict_command *command = malloc(sizeof *command + size);
    if (!command)
        return NULL;
    *command = (strict_command){.references = 1, .kind = kind, .origin = origin, .size = size};
    if (size > 0)
        memcpy(command->bytes, bytes, size);
    origin->references++;
    return command;
}

void ofz_strict_release_command(strict_command *command)
{
    if (--command->references > 0)
        return;
    OFZ_EACH (object, &command->objects)
        ofz_strict_release(*object);
    ofz_strict_release(command->origin);
    ofz_vector_free(&command->objects);
    ofz_vector_free(&command->accesses);
    free(command);
}

ze_result_t ofz_strict_add_object(strict_command *command, strict_object *object)
{
    STRICT_TRY_GROW(ofz_vector_push(&command->objects, object));
    object->references++;
    return ZE_RESULT_SUCCESS;
}

ze_result_t ofz_strict_add_access(strict_command *command, strict_access access)
{
    if (access.allocation) {
        OFZ_ZE_TRY(ofz_strict_back(access.allocation));
        OFZ_ZE_TRY(ofz_strict_add_object(command, &access.allocation->object));
    }
    STRICT_TRY_GROW(ofz_vector_push(&command->accesses, access));
    return ZE_RESULT_SUCCESS;
}

strict_name ofz_strict_name_command(const strict_command *command)
{
    static const char *const kinds[] = {
        [STRICT_WAIT] = "the wait",   [STRICT_BARRIER] = "the barrier",
        [STRICT_END] = "the fence",   [STRICT_SIGNAL] = "the signal",
        [STRICT_RESET] = "the reset", [STRICT_COPY] = "the copy",
        [STRICT_FILL] = "the fill",   [STRICT_TIMESTAMP] = "the timestamp"};
    strict_name name;
    snprintf(name.text, sizeof name.text, "%.200s (command %zu of %s)",
             command->kernel ? command->title : kinds[command->kind], command->position,
             command->origin->name);
    return name;
}
