/* Programs that are part of the executable or of a shared object. Nothing tells the library when a
 * plugin is unloaded, so it looks for programs that have lost their owner whenever a new one comes.
 */
#include <link.h>

#include "runtime/api_checks.h"
#include "runtime/program/program.h"

typedef struct owned_program {
    const offze_embedded_program *owner;
    offze_program *program;
} owned_program;

static ofz_lock lock = OFZ_LOCK(EMBEDDED); /* guards the list, and every owner's `program` */
static OFZ_VECTOR(owned_program) owned;

/* The owner is read here, since the object cannot be unloaded during this call. One that was loaded
 * again at the same address no longer points to the program. */
static int holds_owner(struct dl_phdr_info *object, size_t size, void *argument)
{
    const owned_program *wanted = argument;
    (void)size;
    for (size_t i = 0; i < object->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &object->dlpi_phdr[i];
        uintptr_t offset =
            (uintptr_t)&wanted->owner->program - object->dlpi_addr - segment->p_vaddr;
        if (segment->p_type == PT_LOAD && (segment->p_flags & PF_W) && offset < segment->p_memsz)
            return wanted->owner->program == wanted->program;
    }
    return false;
}

static void free_orphans(void)
{
    size_t kept = 0;
    OFZ_EACH (entry, &owned)
        if (dl_iterate_phdr(holds_owner, entry) || ofz_program_wait(entry->program, 0) != OFFZE_OK)
            owned.items[kept++] = *entry;
        else
            ofz_program_release(entry->program);
    owned.count = kept;
}

static offze_status load(offze_embedded_program *embedded)
{
    owned_program entry = {.owner = embedded};
    free_orphans();
    OFZ_TRY(ofz_vector_reserve(&owned, 1));
    OFZ_TRY(ofz_program_read(embedded->name, embedded->bytes, embedded->size, &entry.program));
    entry.program->embedded = true;
    ofz_check_forget(entry.program); /* it is not the user's to destroy */
    __atomic_store_n(&embedded->program, entry.program, __ATOMIC_RELEASE);
    if (dl_iterate_phdr(holds_owner, &entry)) /* an owner on the heap cannot be watched */
        owned.items[owned.count++] = entry;
    return OFFZE_OK;
}

offze_status offze_program_get_embedded(offze_embedded_program *embedded, offze_program **program)
{
    OFZ_ENTER(embedded);
    OFZ_REQUIRE(embedded->name);
    OFZ_REQUIRE(embedded->bytes);
    OFZ_REQUIRE(program);
    if (!__atomic_load_n(&embedded->program, __ATOMIC_ACQUIRE)) {
        ofz_lock_take(&lock);
        offze_status status = embedded->program ? OFFZE_OK : load(embedded);
        ofz_lock_release(&lock);
        OFZ_TRY(status);
    }
    *program = embedded->program;
    return OFFZE_OK;
}
