#include "compile/omission.h"

#include <stdio.h>

#include "spirv/spirv.h"

typedef struct judge {
    ofz_spirv_index index;
    ofz_check *check;
    /* By place in the index: what passed, with all that it uses. So each is checked once. */
    bool *has_passed;
    bool *is_kept; /* by kernel */
    ofz_definitions reached;
} judge;

static offze_status judge_kernel(judge *self, const ofz_definition *kernel)
{
    self->reached.count = 0;
    offze_status status = ofz_spirv_reach(&self->index, kernel, self->has_passed, &self->reached);
    OFZ_EACH (definition, &self->reached)
        if (status == OFFZE_OK)
            status = self->check(&self->index, *definition);
    OFZ_EACH (definition, &self->reached)
        self->has_passed[*definition - self->index.definitions] = status == OFFZE_OK;
    return status;
}

static offze_status judge_all(judge *self, const ofz_spirv *module, ofz_omissions *omissions)
{
    OFZ_TRY(ofz_spirv_index_build(module, &self->index));
    self->has_passed = calloc(self->index.definition_count, sizeof(bool));
    self->is_kept = calloc(self->index.entry_points.count + 1, sizeof(bool));
    if (!self->has_passed || !self->is_kept)
        return ofz_out_of_memory();
    OFZ_EACH (entry, &self->index.entry_points) {
        offze_status status = judge_kernel(self, entry->function);
        self->is_kept[entry - self->index.entry_points.items] = status == OFFZE_OK;
        if (status != OFFZE_ERROR_UNSUPPORTED) {
            OFZ_TRY(status);
            continue;
        }
        ofz_omission omission = {.kernel = entry->name};
        snprintf(omission.reason, sizeof omission.reason, "%s", offze_last_error()->message);
        OFZ_TRY(ofz_vector_push(omissions, omission));
    }
    return OFFZE_OK;
}

offze_status ofz_keep_supported(const ofz_spirv *module, ofz_check *check, ofz_omissions *omissions,
                                ofz_spirv *part)
{
    *part = (ofz_spirv){0};
    judge self = {.check = check};
    void *bytes = NULL;
    size_t size;
    offze_status status = judge_all(&self, module, omissions);
    if (status == OFFZE_OK)
        status = ofz_spirv_select(module, self.is_kept, &bytes, &size);
    if (status == OFFZE_OK)
        status = ofz_spirv_read(bytes, size, part);
    free(bytes);
    free(self.has_passed);
    free(self.is_kept);
    ofz_vector_free(&self.reached);
    ofz_spirv_index_free(&self.index);
    return status;
}
