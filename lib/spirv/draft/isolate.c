#include "spirv/draft/isolate.h"

#include <string.h>

#include "spirv/spirv.h"

/* Marks the functions that the instructions within `user` name, and adds the new ones to `found`.
 */
static void find_functions(ofz_arena *arena, ofz_inst *user, ofz_insts *found)
{
    OFZ_EACH_WITHIN (inst, user)
        OFZ_EACH_ID (operand, inst)
            if (operand->inst->op == SpvOpFunction && !operand->inst->mark) {
                operand->inst->mark = 1;
                OFZ_PUSH(arena, found, operand->inst);
            }
}

void ofz_isolate_kernel(ofz_draft *draft, const char *name)
{
    OFZ_EACH_CHILD (entry, &draft->preamble)
        if (entry->op == SpvOpEntryPoint && strcmp(entry->text, name) != 0 &&
            !ofz_spirv_is_internal(entry->text))
            ofz_remove(entry);

    ofz_insts found = {0};
    ofz_draft_settle(draft);
    find_functions(draft->arena, &draft->preamble, &found);
    find_functions(draft->arena, &draft->declarations, &found);
    for (size_t i = 0; i < found.count; i++)
        find_functions(draft->arena, found.items[i], &found);
    OFZ_EACH_CHILD (function, &draft->functions)
        if (!function->mark)
            ofz_remove(function);
    ofz_draft_settle(draft);
}
