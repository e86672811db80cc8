#include "runtime/program/own_kernel.h"

offze_status ofz_own_kernel_find(ofz_own_kernel *own)
{
    offze_program *program;
    offze_kernel *kernel;
    OFZ_TRY(own->get_program(&program));
    OFZ_TRY(offze_program_find_kernel(program, own->name, &kernel));
    ofz_lock_take(&program->lock);
    if (!own->is_found)
        own->kernel = *kernel; /* nothing launches that one, so it has no bindings */
    own->is_found = true;
    ofz_lock_release(&program->lock);
    return OFFZE_OK;
}
