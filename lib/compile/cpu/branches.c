/* How a gang goes from block to block. `mask` has the lanes that run, and each meeting has a mask
 * of those that wait for it. Only a brief block runs with an empty mask, so the uniform code of any
 * other is always safe. */
#include "compile/cpu/gang.h"

static const ofz_block *block_at(const ofz_gang *self, uint32_t block)
{
    return &self->flow.blocks.items[block];
}

/* Running a few harmless operations for no lane costs less than a branch that is hard to predict.
 */
static bool is_brief(const ofz_gang *self, uint32_t at)
{
    enum { MOST_NODES = 8 };
    const ofz_block *block = block_at(self, at);
    if (block->node_count > MOST_NODES || block->edge_count != 1 || block->ends_with_stop)
        return false;
    OFZ_EACH_NODE (node, &self->flow, block) {
        const ofz_manner manner = ofz_slot_of(self, node)->manner;
        if (manner != OFZ_SKIPPED && manner != OFZ_IN_LANES &&
            (manner != OFZ_ONCE || node->facts || node->kind != OFZ_NODE_INSTRUCTION))
            return false;
    }
    const uint32_t to = self->flow.edges.items[block->first_edge].to;
    return to > at && ofz_is_meeting(block_at(self, to));
}

static bool waits_in_frame(const ofz_gang *self, uint32_t meeting)
{
    return ofz_stops_between(self, block_at(self, meeting)->waits_from / 2, meeting);
}

static void put_waiting(const ofz_gang *self, uint32_t meeting)
{
    fprintf(self->translator->out, "%swaiting%u", waits_in_frame(self, meeting) ? "frame->" : "",
            meeting);
}

void ofz_declare_waits(const ofz_gang *self, bool of_frame)
{
    for (uint32_t at = 0; at < self->flow.blocks.count; at++)
        if (ofz_is_meeting(block_at(self, at)) && waits_in_frame(self, at) == of_frame)
            fprintf(self->translator->out, of_frame ? "u32 waiting%u;\n" : "u32 waiting%u = 0;\n",
                    at);
}

static bool is_made(const ofz_gang *self, const ofz_move *move, bool of_varying)
{
    return self->slots[move->phi].has_home &&
           (self->flow.nodes.items[move->phi].shape.kind == OFZ_VARYING) == of_varying;
}

/* Reads the values of the moves along some edges. Says whether there are any. */
static bool put_reads(ofz_gang *self, const ofz_edge *edges, uint32_t count, bool of_varying)
{
    ofz_translator *translator = self->translator;
    bool has_any = false;
    self->is_in_lane = of_varying;
    for (const ofz_edge *edge = edges; edge < edges + count; edge++) {
        OFZ_EACH_MOVE (move, &self->flow, edge) {
            if (!is_made(self, move, of_varying))
                continue;
            if (!has_any)
                fputs(!of_varying          ? "{ "
                      : ofz_is_plain(self) ? "EACH_ACTIVE { "
                                           : "EACH_LANE { ",
                      translator->out);
            has_any = true;
            ofz_put_type(translator,
                         ofz_type(translator, self->flow.nodes.items[move->phi].result));
            fprintf(translator->out, " p%td = ", move - self->flow.moves.items);
            ofz_put_gang_value(self, move->value, OFZ_ALL_LANES);
            fputs("; ", translator->out);
        }
    }
    return has_any;
}

/* All the phis change at once. With several edges, the lanes of edge N are in `toN`. */
static void put_moves(ofz_gang *self, const ofz_edge *edges, uint32_t count, bool of_varying)
{
    FILE *out = self->translator->out;
    if (!put_reads(self, edges, count, of_varying))
        return;
    for (uint32_t i = 0; i < count; i++) {
        char lanes[sizeof "to4294967295"] = "mask";
        if (count > 1)
            snprintf(lanes, sizeof lanes, "to%u", i);
        OFZ_EACH_MOVE (move, &self->flow, &edges[i]) {
            const ofz_node *phi = &self->flow.nodes.items[move->phi];
            const uint32_t number = (uint32_t)(move - self->flow.moves.items);
            if (!is_made(self, move, of_varying))
                continue;
            if (of_varying) {
                ofz_put_homecoming(self, phi, 'p', number, phi->is_contested ? lanes : NULL);
                continue;
            }
            ofz_put_home(self, phi);
            fprintf(out, " = p%u; ", number);
        }
    }
    fputs("} ", out);
}

/* The moves of varying phis may read the others, and so come first. */
static void put_all_moves(ofz_gang *self, const ofz_edge *edges, uint32_t count)
{
    put_moves(self, edges, count, true);
    put_moves(self, edges, count, false);
}

/* The whole gang takes the edge. */
static void put_jump(ofz_gang *self, uint32_t from, const ofz_edge *edge)
{
    FILE *out = self->translator->out;
    fputs("{ ", out);
    put_all_moves(self, edge, 1);
    if (ofz_is_meeting(block_at(self, edge->to))) {
        put_waiting(self, edge->to);
        fputs(" |= mask; ", out);
    }
    fprintf(out, "goto b%u; } ", OFZ_MIN(edge->to, self->flow.next_meeting[ofz_branch_of(from)]));
}

static void put_selector(ofz_gang *self, const char *before, const char *after)
{
    fputs(before, self->translator->out);
    ofz_put_gang_value(self, ofz_input(&self->flow, self->node, 0), OFZ_ALL_LANES);
    fputs(after, self->translator->out);
}

static void put_uniform_branch(ofz_gang *self, uint32_t from, const ofz_edge *edges, uint32_t count)
{
    FILE *out = self->translator->out;
    self->is_in_lane = false;
    if (count > 1 && ofz_spirv_op(self->node->code) == SpvOpBranchConditional) {
        put_selector(self, "if (", ") ");
        put_jump(self, from, edges++);
    } else if (count > 1) {
        put_selector(self, "switch (", ") { ");
        for (uint32_t i = 1; i < count; i++) {
            ofz_put_case(self->translator, self->node->code, i - 1);
            fputs(": ", out);
            put_jump(self, from, &edges[i]);
        }
        fputs("} ", out);
    }
    put_jump(self, from, edges);
}

static void put_masks_of_edges(ofz_gang *self, uint32_t count)
{
    FILE *out = self->translator->out;
    if (ofz_spirv_op(self->node->code) == SpvOpBranchConditional) {
        fputs("const u32 to0 = mask & find_true(", out);
        ofz_put_home(self, ofz_input_node(&self->flow, self->node, 0));
        fputs(", WIDTH), to1 = mask ^ to0; ", out);
        return;
    }
    for (uint32_t i = 0; i < count; i++)
        fprintf(out, "u32 to%u = 0; ", i);
    self->is_in_lane = true;
    put_selector(self, "EACH_ACTIVE switch (", ") { ");
    for (uint32_t i = 1; i < count; i++) {
        ofz_put_case(self->translator, self->node->code, i - 1);
        fprintf(out, ": to%u |= 1u << l; break; ", i);
    }
    fputs("default: to0 |= 1u << l; } ", out);
}

/* At most one target is no meeting, and it is the first. */
static void put_parting_branch(ofz_gang *self, uint32_t from, const ofz_edge *edges, uint32_t count)
{
    FILE *out = self->translator->out;
    uint32_t first = OFZ_NO_BLOCK, meeting = self->flow.next_meeting[ofz_branch_of(from)];
    fputs("{ ", out);
    put_masks_of_edges(self, count);
    put_all_moves(self, edges, count);
    fputs("mask = 0; ", out);
    for (uint32_t i = 0; i < count; i++) {
        if (ofz_is_meeting(block_at(self, edges[i].to))) {
            meeting = OFZ_MIN(meeting, edges[i].to);
            put_waiting(self, edges[i].to);
        } else {
            first = edges[i].to;
            fputs("mask", out);
        }
        fprintf(out, " |= to%u; ", i);
    }
    if (first != OFZ_NO_BLOCK && is_brief(self, first))
        meeting = OFZ_NO_BLOCK;
    if (first != OFZ_NO_BLOCK && meeting != OFZ_NO_BLOCK)
        fprintf(out, "if (mask) goto b%u; ", first);
    fprintf(out, "goto b%u; } ", meeting != OFZ_NO_BLOCK ? meeting : first);
}

static void put_meeting(const ofz_gang *self, uint32_t at)
{
    FILE *out = self->translator->out;
    const uint32_t next = self->flow.next_meeting[ofz_body_of(at)];
    fputs("mask = ", out);
    put_waiting(self, at);
    fputs("; ", out);
    put_waiting(self, at);
    fputs(" = 0; ", out);
    if (next != OFZ_NO_BLOCK && !is_brief(self, at))
        fprintf(out, "if (!mask) goto b%u; ", next);
}

/* The node is the one that stops. The place to resume at is the block's number, from 1. */
static void put_stop(const ofz_gang *self, uint32_t at)
{
    FILE *out = self->translator->out;
    const ofz_definition *called = ofz_input(&self->flow, self->node, 0).definition;
    ofz_put_saving(self, at, false);
    if (!ofz_calls_gang(self->node)) {
        fprintf(out, "frame->mask = mask; return %u; resume%u: ", at + 1, at);
        return;
    }
    const uint32_t id = ofz_id(called);
    fprintf(out, "frame->inner.of%u.resume = 0; resume%u: if ((frame->inner.of%u.resume = ", id, at,
            id);
    ofz_put_gang_name(self, "gang", called);
    fprintf(out, "(ctx, &frame->inner.of%u, mask, frame->inner.of%u.resume))) ", id, id);
    fprintf(out, "{ frame->mask = mask; return %u; } ", at + 1);
}

static void put_start(const ofz_gang *self)
{
    FILE *out = self->translator->out;
    fputs("switch (resume) {\n", out);
    for (uint32_t at = 0; at < self->flow.blocks.count; at++) {
        if (!block_at(self, at)->ends_with_stop)
            continue;
        fprintf(out, "case %u: ", at + 1);
        ofz_put_saving(self, at, true);
        fprintf(out, "mask = frame->mask; goto resume%u;\n", at);
    }
    fputs("}\n", out);
    for (uint32_t at = 0; at < self->flow.blocks.count; at++)
        if (ofz_is_meeting(block_at(self, at)) && waits_in_frame(self, at))
            fprintf(out, "frame->waiting%u = 0;\n", at);
}

void ofz_put_gang_blocks(ofz_gang *self)
{
    const ofz_flow *flow = &self->flow;
    put_start(self);
    for (uint32_t at = 0; at < flow->blocks.count; at++) {
        const ofz_block *block = block_at(self, at);
        const ofz_edge *edges = &flow->edges.items[block->first_edge];
        fprintf(self->translator->out, "\nb%u:; ", at);
        if (ofz_is_meeting(block))
            put_meeting(self, at);
        ofz_put_block_body(self, block);
        self->node =
            &flow->nodes.items[block->node_count ? block->first_node + block->node_count - 1 : 0];
        if (block->ends_with_stop)
            put_stop(self, at);
        if (block->parts_lanes)
            put_parting_branch(self, at, edges, block->edge_count);
        else if (block->edge_count > 0)
            put_uniform_branch(self, at, edges, block->edge_count);
    }
    fputs("return 0;\n", self->translator->out);
}
