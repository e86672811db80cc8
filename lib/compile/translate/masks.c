/* On a device whose lanes branch by themselves, a collective must be told which lanes take part.
 *
 * So each lane keeps `lanes`, the mask of those that take its way, and narrows it by a vote at each
 * branch that parts them. All the lanes that enter a meeting's span of moments (see flow.h) come to
 * the meeting, even those that want a later block. They know each other from `metBLOCK`, which they
 * saved on the way in, and vote again to find who goes on there. Spans with no collective in them
 * need no votes, and nor does a meeting at which all stay. */
#include "compile/translate/translator.h"

static const ofz_block *block_at(const ofz_masks *masks, uint32_t block)
{
    return &masks->flow.blocks.items[block];
}

/* The meeting whose span is around this one's. */
static uint32_t outer_meeting(const ofz_masks *masks, uint32_t meeting)
{
    return masks->flow.next_meeting[ofz_body_of(meeting)];
}

static bool spans_collective(const ofz_masks *masks, uint32_t meeting)
{
    const uint32_t first = (block_at(masks, meeting)->waits_from + 1) / 2;
    return masks->collectives_before[meeting] > masks->collectives_before[first];
}

/* Whether a collective may follow before the lanes meet again further out. */
static bool is_held(const ofz_masks *masks, uint32_t block)
{
    return ofz_is_meeting(block_at(masks, block)) &&
           (outer_meeting(masks, block) == OFZ_NO_BLOCK ||
            spans_collective(masks, outer_meeting(masks, block)));
}

/* Widens spans until any two are apart or one is within the other. That changes no next meeting. */
static void nest_spans(ofz_masks *masks)
{
    ofz_block *blocks = masks->flow.blocks.items;
    for (uint32_t block = 0; block < masks->flow.blocks.count; block++) {
        const uint32_t outer = outer_meeting(masks, block);
        if (outer != OFZ_NO_BLOCK)
            blocks[outer].waits_from = OFZ_MIN(blocks[outer].waits_from, blocks[block].waits_from);
    }
}

void ofz_masks_start(ofz_translator *self, const ofz_definition *function, ofz_masks *masks)
{
    const ofz_flow_options options = {
        .width = 32, .spans_rows = true, .is_kernel = function->traits & OFZ_TRAIT_KERNEL};
    const ofz_flow *flow = &masks->flow;
    offze_status status = ofz_flow_build(&self->calls, function, options, &masks->flow);
    if (status == OFFZE_OK &&
        (!(masks->collectives_before = calloc(flow->blocks.count + 1, sizeof(uint32_t))) ||
         !(masks->farthest_wanted = calloc(flow->blocks.count + 1, sizeof(uint32_t)))))
        status = ofz_out_of_memory();
    if (status != OFFZE_OK) {
        self->status = status;
        return;
    }
    for (const ofz_definition *each = function + 1; each->owner == function; each++)
        if (ofz_spirv_is(each, SpvOpLabel))
            ofz_note_of(self, each)->number = OFZ_NO_BLOCK;
    for (uint32_t at = 0; at < flow->blocks.count; at++) {
        masks->collectives_before[at + 1] = masks->collectives_before[at];
        OFZ_EACH_NODE (node, flow, block_at(masks, at))
            masks->collectives_before[at + 1] += (node->facts & OFZ_FACT_NEEDS_MASK) != 0;
        if (block_at(masks, at)->label)
            ofz_note_of(self, block_at(masks, at)->label)->number = at;
    }
    nest_spans(masks);
    fputs("u32 wanted;\n", self->out);
    for (uint32_t at = 0; at < flow->blocks.count; at++)
        if (is_held(masks, at))
            fprintf(self->out, "u32 met%u;\n", at);
}

void ofz_masks_free(ofz_masks *masks)
{
    ofz_flow_free(&masks->flow);
    free(masks->collectives_before);
    free(masks->farthest_wanted);
}

/* Saves the mask for each span that the lanes enter on their way from one moment to another. */
static void put_entries(ofz_translator *self, const ofz_masks *masks, uint32_t from, uint32_t to)
{
    for (uint32_t meeting = masks->flow.next_meeting[to];
         meeting != OFZ_NO_BLOCK &&
         (from < block_at(masks, meeting)->waits_from || from >= ofz_body_of(meeting));
         meeting = outer_meeting(masks, meeting))
        if (is_held(masks, meeting))
            fprintf(self->out, "met%u = lanes; ", meeting);
}

void ofz_put_parting(ofz_translator *self, const ofz_masks *masks, uint32_t block)
{
    const ofz_block *from = block_at(masks, block);
    const ofz_edge *edges = &masks->flow.edges.items[from->first_edge];
    const uint32_t meeting = masks->flow.next_meeting[ofz_branch_of(block)];
    put_entries(self, masks, ofz_body_of(block), ofz_branch_of(block));
    if (!from->parts_lanes || meeting == OFZ_NO_BLOCK || !spans_collective(masks, meeting))
        return;
    if (ofz_spirv_op(self->code) == SpvOpBranchConditional) {
        ofz_put(self, edges[0].to != edges[1].to ? "lanes = lanes_that_agree(lanes, $0); " : "");
        return;
    }
    ofz_put(self, "switch ($0) { ");
    for (uint32_t i = 1; i < from->edge_count; i++) {
        ofz_put_case(self, self->code, i - 1);
        fprintf(self->out, ": wanted = %u; break; ", edges[i].to);
    }
    fprintf(self->out, "default: wanted = %u; } lanes = lanes_with_the_same(lanes, wanted); ",
            edges[0].to);
}

static bool is_latch(const ofz_masks *masks, uint32_t block)
{
    return !block_at(masks, block)->label && block_at(masks, block)->edge_count > 0;
}

/* Only a latch comes from later than its target. */
static void put_goto(ofz_translator *self, const ofz_masks *masks, uint32_t to, bool is_backward)
{
    const ofz_definition *label = block_at(masks, to)->label;
    if (label)
        fprintf(self->out, "goto %s%u; ",
                is_backward && ofz_note_of(self, label)->has_hint ? "again" : "l", ofz_id(label));
    else if (is_latch(masks, to))
        fprintf(self->out, "goto latch%u; ", to);
    else
        fputs("goto done; ", self->out);
}

static void note_wanted(const ofz_masks *masks, uint32_t meeting, uint32_t block)
{
    masks->farthest_wanted[meeting] = OFZ_MAX(masks->farthest_wanted[meeting], block);
}

void ofz_put_way(ofz_translator *self, const ofz_masks *masks, uint32_t block, uint32_t edge)
{
    const uint32_t to = masks->flow.edges.items[block_at(masks, block)->first_edge + edge].to;
    const uint32_t now = ofz_branch_of(block);
    uint32_t meeting = masks->flow.next_meeting[now];
    while (meeting != OFZ_NO_BLOCK && !is_held(masks, meeting))
        meeting = outer_meeting(masks, meeting);
    if (to > block && meeting <= to) {
        note_wanted(masks, meeting, to);
        fprintf(self->out, "wanted = %u; goto meeting%u; ", to, meeting);
    } else if (to > block && is_held(masks, to)) {
        put_entries(self, masks, now, ofz_body_of(to) - 1);
        fprintf(self->out, "wanted = %u; goto meeting%u; ", to, to);
    } else {
        put_entries(self, masks, now, ofz_body_of(to));
        put_goto(self, masks, to, to <= block);
    }
}

void ofz_put_meetings(ofz_translator *self, const ofz_masks *masks)
{
    for (uint32_t at = 0; at < masks->flow.blocks.count; at++) {
        if (is_latch(masks, at)) {
            fprintf(self->out, "\nlatch%u: ", at);
            ofz_put_way(self, masks, at, 0);
        }
        if (!is_held(masks, at))
            continue;
        const uint32_t outer = outer_meeting(masks, at);
        if (outer == OFZ_NO_BLOCK || masks->farthest_wanted[at] <= at) {
            fprintf(self->out, "\nmeeting%u: lanes = met%u; ", at, at);
        } else {
            note_wanted(masks, outer, masks->farthest_wanted[at]);
            fprintf(self->out,
                    "\nmeeting%u: lanes = lanes_that_agree(met%u, wanted == %u); "
                    "if (wanted != %u) goto meeting%u; ",
                    at, at, at, at, outer);
        }
        put_entries(self, masks, ofz_body_of(at) - 1, ofz_body_of(at));
        put_goto(self, masks, at, false);
    }
}
