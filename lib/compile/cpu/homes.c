/* Where a gang's values are. The home of node N is hN. That of a uniform or a linear value holds
 * lane 0's. That of a varying one is an array by lane, or for a vector by component and then by
 * lane. Inside the loop that computes it, a varying value is also the variable wN. */
#include "compile/cpu/gang.h"

enum { MOST_STACK_BYTES = 4096, HOME_ALIGNMENT = 32 };

/* Of all the lanes' copies of a variable. */
static size_t variable_bytes(const ofz_gang *self, const ofz_node *variable)
{
    const size_t size = OFZ_MAX(ofz_pointee(self->flow.index, variable->result)->size, 1);
    if (variable->layout == OFZ_SEPARATE)
        return (size_t)variable->shape.stride * self->flow.options.width;
    if (variable->layout == OFZ_SHARED)
        return size;
    return (size + variable->element - 1) / variable->element * variable->element *
           self->flow.options.width;
}

static bool is_parameter(const ofz_gang *self, const ofz_node *node)
{
    return node->kind == OFZ_NODE_ARGUMENT && self->flow.options.is_kernel;
}

/* Nothing is known of where a separate variable's address has gone. */
static bool has_room_in_frame(const ofz_gang *self, const ofz_node *node)
{
    if (node->kind == OFZ_NODE_VARIABLE &&
        (variable_bytes(self, node) > MOST_STACK_BYTES ||
         (node->layout == OFZ_SEPARATE &&
          ofz_stops_between(self, 0, (uint32_t)self->flow.blocks.count - 1))))
        return true;
    return !is_parameter(self, node) && ofz_stops_between(self, node->first_live, node->last_live);
}

/* The compiler keeps nothing of the frame in registers, since any store might change it. So a hot
 * value is at home on the stack, and is in the frame only while the gang has stopped. */
static bool is_saved(const ofz_gang *self, const ofz_node *node)
{
    return ofz_slot_of(self, node)->is_hot && node->kind != OFZ_NODE_VARIABLE &&
           has_room_in_frame(self, node);
}

static bool is_in_frame(const ofz_gang *self, const ofz_node *node)
{
    return has_room_in_frame(self, node) && !is_saved(self, node);
}

static bool needs_home(const ofz_gang *self, const ofz_node *node)
{
    return node->result && ofz_slot_of(self, node)->has_home && !is_parameter(self, node);
}

static void declare_home(const ofz_gang *self, const ofz_node *node)
{
    ofz_translator *translator = self->translator;
    const ofz_definition *type = ofz_type(translator, node->result);
    const uint32_t number = ofz_node_number(self, node);
    if (node->kind == OFZ_NODE_VARIABLE) {
        const uint32_t alignment = ofz_variable_alignment(self->flow.index, node->result);
        fprintf(translator->out, "BYTES(%zu, %u) h%u;\n", variable_bytes(self, node),
                node->layout == OFZ_INTERLEAVED ? OFZ_MAX(alignment, HOME_ALIGNMENT) : alignment,
                number);
    } else if (node->shape.kind != OFZ_VARYING) {
        ofz_put_type(translator, type);
        fprintf(translator->out, " h%u;\n", number);
    } else {
        fputs(ofz_is_aggregate(type) ? "" : "HOME ", translator->out);
        ofz_put_type(translator, ofz_component(translator, type));
        fprintf(translator->out, ofz_lanes(type) > 1 ? " h%u[%u][WIDTH];\n" : " h%u[WIDTH];\n",
                number, ofz_lanes(type));
    }
}

void ofz_declare_homes(const ofz_gang *self, bool of_frame)
{
    OFZ_EACH (node, &self->flow.nodes)
        if (needs_home(self, node) && (is_in_frame(self, node) == of_frame || is_saved(self, node)))
            declare_home(self, node);
}

void ofz_put_saving(const ofz_gang *self, uint32_t block, bool restores)
{
    OFZ_EACH (node, &self->flow.nodes)
        if (needs_home(self, node) && is_saved(self, node) && node->first_live <= block &&
            block < node->last_live)
            fprintf(self->translator->out, "%s(h%u); ", restores ? "RESTORE" : "SAVE",
                    ofz_node_number(self, node));
}

void ofz_put_home(const ofz_gang *self, const ofz_node *node)
{
    fprintf(self->translator->out, "%sh%u", is_in_frame(self, node) ? "frame->" : "",
            ofz_node_number(self, node));
}

static void put_lane_of_home(const ofz_gang *self, const ofz_node *node, uint32_t component)
{
    ofz_put_home(self, node);
    if (ofz_lanes(ofz_type(self->translator, node->result)) > 1)
        fprintf(self->translator->out, "[%u]", component);
    fputs("[l]", self->translator->out);
}

static void put_varying(const ofz_gang *self, const ofz_node *node, uint32_t component)
{
    ofz_translator *translator = self->translator;
    const ofz_definition *type = ofz_type(translator, node->result);
    if (component < OFZ_ALL_LANES || ofz_lanes(type) == 1) {
        put_lane_of_home(self, node, component);
        return;
    }
    fputs("((", translator->out);
    ofz_put_type(translator, type);
    for (uint32_t i = 0; i < ofz_lanes(type); i++) {
        fputs(i ? ", " : "){", translator->out);
        put_lane_of_home(self, node, i);
    }
    fputs("})", translator->out);
}

void ofz_put_start(const ofz_gang *self, const ofz_node *widening)
{
    /* With the sign bit flipped, a signed number wraps where an unsigned one does. */
    fputs("((u32)", self->translator->out);
    ofz_put_home(self, widening);
    fputs(ofz_node_is(widening, SpvOpSConvert) ? " ^ 0x80000000)" : ")", self->translator->out);
}

static void put_first_lane(const ofz_gang *self, const ofz_node *node)
{
    fputs(node->kind == OFZ_NODE_VARIABLE ? "((pointer)&" : "", self->translator->out);
    ofz_put_home(self, node);
    fputs(node->kind == OFZ_NODE_VARIABLE ? ")" : "", self->translator->out);
}

static void put_linear(const ofz_gang *self, const ofz_node *node)
{
    FILE *out = self->translator->out;
    const ofz_node *widening = &self->flow.nodes.items[node->shape.widening];
    const long long stride = node->shape.stride;
    fputc('(', out);
    put_first_lane(self, node);
    if (node->shape.widening) {
        fputs(" + WIDENED(", out);
        ofz_put_start(self, widening);
        fprintf(out, ", %lld, %lld))", (long long)widening->shape.stride,
                stride / widening->shape.stride);
    } else if (ofz_type(self->translator, node->result)->size == sizeof(uint32_t)) {
        fprintf(out, " + %uu * l)", (uint32_t)stride);
    } else {
        fprintf(out, " + (s64)(%#llxull * l))", (unsigned long long)stride);
    }
}

void ofz_put_gang_value(ofz_gang *self, ofz_value value, uint32_t component)
{
    ofz_translator *translator = self->translator;
    const ofz_node *node = &self->flow.nodes.items[value.node];
    const uint32_t loop = self->slots[value.node].loop;
    if (value.node == 0) {
        if (value.definition->owner != value.definition &&
            !ofz_spirv_is(value.definition, SpvOpUndef))
            ofz_refuse(translator, "it uses %u where that has no value", ofz_id(value.definition));
        else
            ofz_put_lane(translator, value.definition, component);
        return;
    }
    if (node->shape.kind == OFZ_VARYING && !(self->loop && loop == self->loop)) {
        put_varying(self, node, component);
        return;
    }
    if (node->shape.kind == OFZ_VARYING)
        fprintf(translator->out, "w%u", value.node);
    else if (node->shape.kind == OFZ_LINEAR && self->is_in_lane)
        put_linear(self, node);
    else
        put_first_lane(self, node);
    if (component < OFZ_ALL_LANES && ofz_lanes(ofz_type(translator, node->result)) > 1)
        fprintf(translator->out, "[%u]", component);
}

/* An instruction that stops has two nodes, so the present one stands for its result. */
void ofz_put_operand(ofz_values *values, const ofz_definition *operand, uint32_t component)
{
    ofz_gang *self = (ofz_gang *)values;
    ofz_put_gang_value(self,
                       operand == self->node->result
                           ? (ofz_value){operand, ofz_node_number(self, self->node)}
                           : ofz_flow_resolve(&self->flow, self->node->scope, operand),
                       component);
}

void ofz_put_homecoming(const ofz_gang *self, const ofz_node *node, char prefix, uint32_t number,
                        const char *lanes)
{
    FILE *out = self->translator->out;
    const uint32_t components = ofz_lanes(ofz_type(self->translator, node->result));
    for (uint32_t i = 0; i < components; i++) {
        if (lanes)
            fprintf(out, "BLEND(%s, ", lanes);
        put_lane_of_home(self, node, i);
        fprintf(out, components > 1 ? "%s %c%u[%u]" : "%s %c%u", lanes ? "," : " =", prefix, number,
                i);
        fputs(lanes ? "); " : "; ", out);
    }
}
