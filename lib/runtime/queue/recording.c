#include "runtime/queue/recording.h"

#include "base/intern.h"
#include "runtime/api_checks.h"
#include "runtime/program/launch_command.h"
#include "runtime/program/program.h"

static offze_program *program_of(const ofz_submission *node)
{
    const ofz_launch *launch = ofz_launch_of(node->command);
    return launch ? launch->dispatch.binding->kernel->program : NULL;
}

static void free_own_parts(const ofz_submission *node)
{
    if (node->command)
        ofz_command_free(node->command);
    free((char *)node->label);
    free(node->uses);
}

offze_status ofz_recording_add(ofz_recording *recording, const ofz_submission *submission)
{
    OFZ_TRY(ofz_vector_reserve(&recording->nodes, 1));
    ofz_submission node = {
        .command = ofz_command_clone(submission->command),
        .uses = malloc((submission->use_count + 1) * sizeof *node.uses),
        .use_count = submission->use_count,
        .host_read = submission->host_read,
        .host_written = submission->host_written,
        .direction = submission->direction,
        .site = {ofz_intern(submission->site.file), submission->site.line},
    };
    if (ofz_copy_name(submission->label, &node.label) != OFFZE_OK || !node.command || !node.uses) {
        free_own_parts(&node);
        return ofz_out_of_memory();
    }
    for (size_t i = 0; i < node.use_count; i++) {
        node.uses[i] = submission->uses[i];
        node.uses[i].target =
            ofz_command_find_in_clone(submission->command, node.command, node.uses[i].target);
        ofz_view_retain(node.uses[i].buffer);
    }
    offze_program *program = program_of(&node);
    if (program) {
        program->holders++;
        program->graph_holders++;
    }
    recording->nodes.items[recording->nodes.count++] = node;
    return OFFZE_OK;
}

void ofz_recording_clear(ofz_recording *recording)
{
    OFZ_EACH (node, &recording->nodes) {
        offze_program *program = program_of(node);
        if (program)
            program->graph_holders--;
        ofz_program_release(program);
        for (size_t i = 0; i < node->use_count; i++)
            ofz_view_release(node->uses[i].buffer);
        free_own_parts(node);
    }
    ofz_vector_free(&recording->nodes);
    ofz_pool_give_back(recording->blocks);
    ofz_pool_give_back(recording->scratch);
    recording->blocks = recording->scratch = NULL;
}
