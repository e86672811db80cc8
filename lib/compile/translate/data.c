/* The variables of the module.
 *
 * A small table of numbers is a constant of the text, where the compiler can fold it. One that the
 * host sets and no kernel writes is in the device's constant bank, if there is room. Whatever else
 * can change, is large or may be pointed to by another is in the module's data (see image/data.h).
 */
#include "compile/translate/translator.h"

enum { MAX_BYTES_IN_TEXT = 64 << 10 };

static const struct {
    SpvBuiltIn built_in;
    const char *value; /* of one axis, for those that have three */
} built_ins[] = {
    {SpvBuiltInGlobalInvocationId, "GLOBAL_ID(lane)"},
    {SpvBuiltInGlobalSize, "GLOBAL_SIZE(lane)"},
    {SpvBuiltInGlobalOffset, "GLOBAL_OFFSET(lane)"},
    {SpvBuiltInLocalInvocationId, "LOCAL_ID(lane)"},
    {SpvBuiltInWorkgroupSize, "LOCAL_SIZE(lane)"},
    {SpvBuiltInEnqueuedWorkgroupSize, "LOCAL_SIZE(lane)"},
    {SpvBuiltInWorkgroupId, "GROUP_ID(lane)"},
    {SpvBuiltInNumWorkgroups, "GROUP_COUNT(lane)"},
    {SpvBuiltInWorkDim, "WORK_DIM"},
    {SpvBuiltInGlobalLinearId, "GLOBAL_LINEAR_ID"},
    {SpvBuiltInLocalInvocationIndex, "LOCAL_LINEAR_ID"},
    {SpvBuiltInSubgroupSize, "SUB_GROUP_SIZE"},
    {SpvBuiltInSubgroupMaxSize, "SUB_GROUP_MAX_SIZE"},
    {SpvBuiltInNumSubgroups, "SUB_GROUP_COUNT"},
    {SpvBuiltInNumEnqueuedSubgroups, "SUB_GROUP_COUNT"},
    {SpvBuiltInSubgroupId, "SUB_GROUP_ID"},
    {SpvBuiltInSubgroupLocalInvocationId, "SUB_GROUP_LOCAL_ID"},
    {SpvBuiltInSubgroupEqMask, "(lane ? 0 : LANES_scan_inclusive ^ LANES_scan_exclusive)"},
    {SpvBuiltInSubgroupLtMask, "(lane ? 0 : LANES_scan_exclusive)"},
    {SpvBuiltInSubgroupLeMask, "(lane ? 0 : LANES_scan_inclusive)"},
    {SpvBuiltInSubgroupGtMask, "(lane ? 0 : LANES_reduce & ~LANES_scan_inclusive)"},
    {SpvBuiltInSubgroupGeMask, "(lane ? 0 : LANES_reduce & ~LANES_scan_exclusive)"},
};

static const ofz_definition *pointee(const ofz_translator *self, const ofz_definition *pointer)
{
    return ofz_pointee(&self->index, pointer);
}

static const char *name_of(const ofz_definition *variable)
{
    return variable->name ? variable->name : "";
}

void ofz_put_built_in(ofz_translator *self, const ofz_definition *variable, uint32_t lane)
{
    size_t row = 0;
    while (row < OFZ_COUNT(built_ins) && built_ins[row].built_in != variable->literal)
        row++;
    if (row == OFZ_COUNT(built_ins)) {
        ofz_refuse(self, "it reads the built-in variable %s", name_of(variable));
        return;
    }
    const char *value = built_ins[row].value, *mark = strstr(value, "lane");
    if (mark)
        fprintf(self->out, "%.*s%u%s", (int)(mark - value), value, lane, mark + strlen("lane"));
    else
        fputs(value, self->out);
}

static bool is_address(const ofz_definition *constant)
{
    return ofz_spirv_is(constant, SpvOpVariable) || ofz_spirv_is(constant, SpvOpSpecConstantOp);
}

bool ofz_has_address_tables(const ofz_translator *self)
{
    OFZ_EACH_INSTRUCTION (code, self->index.module) {
        SpvOp op = ofz_spirv_op(code);
        bool has_parts = op == SpvOpVariable || op == SpvOpConstantComposite ||
                         op == SpvOpSpecConstantComposite ||
                         op == SpvOpConstantCompositeContinuedINTEL;
        for (uint32_t i = op == SpvOpVariable ? 4 : 3; has_parts && i < ofz_spirv_length(code); i++)
            if (is_address(ofz_spirv_operand(&self->index, code, i)))
                return true;
    }
    return false;
}

static bool is_in_data(const ofz_translator *self, const ofz_definition *variable)
{
    return !(variable->traits & OFZ_TRAIT_CONSTANT) || self->has_address_tables ||
           pointee(self, variable)->size > MAX_BYTES_IN_TEXT;
}

void ofz_put_storage(ofz_translator *self, const ofz_definition *variable)
{
    fprintf(self->out, "BYTES(%zu, %u)", OFZ_MAX(pointee(self, variable)->size, 1),
            ofz_variable_alignment(&self->index, variable));
}

static bool is_read_only(const ofz_translator *self, const ofz_definition *variable)
{
    OFZ_EACH_INSTRUCTION (code, self->index.module) {
        const char *text = ofz_spirv_op(code) == SpvOpString ? ofz_spirv_text(code, 2) : "";
        if (ofz_spirv_op(code) == SpvOpVariable) /* the strings come first */
            break;
        if (ofz_starts_with(text, OFZ_READ_ONLY_STRING) &&
            strcmp(text + strlen(OFZ_READ_ONLY_STRING), name_of(variable)) == 0)
            return true;
    }
    return ofz_spirv_word(variable->code, 3) == SpvStorageClassUniformConstant;
}

/* Takes room in the constant bank for a variable that suits it, and says if there was any. */
static bool take_bank_room(ofz_translator *self, const ofz_definition *variable)
{
    const size_t alignment = OFZ_MAX(ofz_variable_alignment(&self->index, variable), 4);
    const size_t bytes = (pointee(self, variable)->size + alignment - 1) / alignment * alignment;
    /* It may have to follow a variable with less alignment. */
    const size_t padding = self->data->variables.count > 0 ? alignment - 4 : 0;
    if (variable->traits & OFZ_TRAIT_CONSTANT || self->has_address_tables || bytes == 0 ||
        bytes + padding > self->bank_bytes || !is_read_only(self, variable))
        return false;
    self->bank_bytes -= bytes + padding;
    return true;
}

static bool is_table(const ofz_definition *variable)
{
    return (variable->traits & (OFZ_TRAIT_CONSTANT | OFZ_TRAIT_EXPORTED)) == OFZ_TRAIT_EXPORTED;
}

/* Gives it room at its first use. Only one that the host may set has a name there. */
static const ofz_note *place(ofz_translator *self, const ofz_definition *variable)
{
    ofz_note *note = ofz_note_of(self, variable);
    const char *name = is_table(variable) ? name_of(variable) : "";
    const size_t size = pointee(self, variable)->size;
    ofz_want(self, variable);
    if (note->is_placed || self->status != OFFZE_OK)
        return note;
    note->is_in_bank = take_bank_room(self, variable);
    if (note->is_in_bank)
        self->status = ofz_vector_push(
            &self->data->variables,
            (ofz_module_variable){name, ofz_id(variable), (uint32_t)size, .is_in_bank = true});
    else
        self->status = ofz_module_data_add(
            self->data, name, size, ofz_variable_alignment(&self->index, variable), &note->number);
    note->is_placed = self->status == OFFZE_OK;
    return note;
}

void ofz_place_unused_table(ofz_translator *self, const ofz_definition *definition)
{
    if (ofz_spirv_is(definition, SpvOpVariable) && is_table(definition) &&
        ofz_spirv_word(definition->code, 3) != SpvStorageClassWorkgroup &&
        !(definition->traits & OFZ_TRAIT_BUILT_IN) && !ofz_note_of(self, definition)->is_placed)
        place(self, definition);
}

void ofz_put_variable(ofz_translator *self, const ofz_definition *variable)
{
    ofz_space(self, ofz_type(self, variable));
    if (variable->traits & OFZ_TRAIT_BUILT_IN) {
        fprintf(self->out, "((pointer)%d)", OFZ_BUILT_IN_ADDRESS);
    } else if (ofz_spirv_word(variable->code, 3) == SpvStorageClassWorkgroup) {
        fprintf(self->out, "ctx->m%u", ofz_id(variable));
    } else if (is_in_data(self, variable) && !place(self, variable)->is_in_bank) {
        fprintf(self->out, "MODULE_DATA(%u)", ofz_note_of(self, variable)->number);
    } else {
        ofz_want(self, variable);
        fprintf(self->out, "((pointer)" OFZ_TABLE_SYMBOL ")", ofz_id(variable));
    }
}

/* Follows casts and constant offsets to the variable that a pointer points into, or gives NULL. */
static const ofz_definition *locate(ofz_translator *self, const ofz_definition *pointer,
                                    uint64_t *offset)
{
    for (int depth = 0; depth < OFZ_MAX_NESTING; depth++) {
        if (ofz_spirv_is(pointer, SpvOpVariable))
            return pointer;
        bool is_constant = ofz_spirv_is(pointer, SpvOpSpecConstantOp);
        uint32_t op = is_constant ? ofz_spirv_word(pointer->code, 3) : ofz_spirv_op(pointer->code);
        uint32_t position = 3 + is_constant;
        const ofz_definition *base = ofz_part(self, pointer, position++);
        const ofz_definition *type = pointee(self, base);
        if (op == SpvOpPtrAccessChain || op == SpvOpInBoundsPtrAccessChain)
            *offset +=
                (uint64_t)ofz_spirv_signed(&self->index, ofz_part(self, pointer, position++)) *
                type->size;
        else if (op != SpvOpAccessChain && op != SpvOpInBoundsAccessChain && op != SpvOpBitcast &&
                 op != SpvOpPtrCastToGeneric && op != SpvOpConvertPtrToU)
            break;
        for (; position < ofz_spirv_length(pointer->code); position++)
            type = ofz_member(self, type, ofz_spirv_integer(ofz_part(self, pointer, position)),
                              offset);
        pointer = base;
    }
    return NULL;
}

typedef struct flattener {
    ofz_translator *translator;
    unsigned char *bytes; /* of one variable, zeroed */
    size_t size;
    uint32_t start; /* its offset in the module's data */
} flattener;

static void flatten(const flattener *self, const ofz_definition *constant, uint64_t offset,
                    int depth);

/* An instruction holds at most 65532 parts, and those after it hold the rest. */
static void flatten_parts(const flattener *self, const ofz_definition *constant, uint64_t offset,
                          int depth)
{
    ofz_translator *translator = self->translator;
    const ofz_spirv *module = translator->index.module;
    const uint32_t *code = constant->code;
    uint64_t index = 0;
    uint32_t first = 3;
    do {
        for (uint32_t i = first; i < ofz_spirv_length(code); i++) {
            uint64_t place = offset;
            ofz_member(translator, ofz_type(translator, constant), index++, &place);
            flatten(self, ofz_spirv_operand(&translator->index, code, i), place, depth + 1);
        }
        code += ofz_spirv_length(code);
        first = 1;
    } while (code < module->words + module->word_count && ofz_spirv_continues_constant(code));
}

static void flatten_address(const flattener *self, const ofz_definition *constant, uint64_t offset)
{
    ofz_translator *translator = self->translator;
    uint64_t target = 0;
    const ofz_definition *variable = locate(translator, constant, &target);
    if (!variable || !translator->has_address_tables ||
        ofz_type(translator, constant)->size != sizeof target) {
        ofz_refuse(translator, "a variable's first value is computed from an address");
        return;
    }
    target += place(translator, variable)->number;
    memcpy(self->bytes + offset, &target, sizeof target);
    if (ofz_vector_push(&translator->data->pointers, self->start + (uint32_t)offset) != OFFZE_OK)
        translator->status = OFFZE_ERROR_OUT_OF_MEMORY;
}

/* Every device of the bundled drivers is little-endian, as its host is. */
static void flatten(const flattener *self, const ofz_definition *constant, uint64_t offset,
                    int depth)
{
    ofz_translator *translator = self->translator;
    size_t size = ofz_type(translator, constant)->size;
    bool is_true =
        ofz_spirv_is(constant, SpvOpConstantTrue) || ofz_spirv_is(constant, SpvOpSpecConstantTrue);
    uint64_t bits = ofz_spirv_integer(constant) | is_true;
    if (depth > OFZ_MAX_NESTING || offset > self->size || size > self->size - offset)
        ofz_refuse(translator,
                   "a variable's first value does not fit it, or is nested over %d deep",
                   OFZ_MAX_NESTING);
    if (constant->detail && translator->target->keeps_constants_open)
        ofz_refuse(translator, "a variable's first value is a specialization constant");
    if (translator->status != OFFZE_OK || size == 0)
        return;
    if (is_address(constant))
        flatten_address(self, constant, offset);
    else if (ofz_spirv_is(constant, SpvOpConstantComposite) ||
             ofz_spirv_is(constant, SpvOpSpecConstantComposite))
        flatten_parts(self, constant, offset, depth);
    else
        memcpy(self->bytes + offset, &bits, OFZ_MIN(size, sizeof bits));
}

/* The caller's to free(), with a word of zeros after them; or NULL. */
static unsigned char *first_bytes(ofz_translator *self, const ofz_definition *variable)
{
    flattener job = {self, .size = pointee(self, variable)->size,
                     .start = ofz_note_of(self, variable)->number};
    if (variable->traits & OFZ_TRAIT_IMPORTED)
        ofz_refuse(self, "it uses %s, which is not defined", name_of(variable));
    else if (job.size > OFZ_MAX_MODULE_DATA)
        ofz_refuse(self, "%s is over %d bytes", name_of(variable), OFZ_MAX_MODULE_DATA);
    else if (!(job.bytes = calloc(job.size + sizeof(uint32_t), 1)))
        self->status = ofz_out_of_memory();
    else
        flatten(&job, ofz_part(self, variable, 4), 0, 0);
    return job.bytes;
}

static void put_table(ofz_translator *self, const ofz_definition *variable,
                      const unsigned char *bytes, size_t used)
{
    uint32_t word = 0;
    self->out = self->declarations;
    fprintf(self->out, "%s(%u) " OFZ_TABLE_SYMBOL "[%zu] = {",
            ofz_note_of(self, variable)->is_in_bank ? "BANK_TABLE" : "TABLE",
            OFZ_MAX(ofz_variable_alignment(&self->index, variable), 4), ofz_id(variable),
            (OFZ_MAX(pointee(self, variable)->size, 1) + sizeof word - 1) / sizeof word);
    for (size_t at = 0; at < OFZ_MAX(used, 1); at += sizeof word) {
        memcpy(&word, bytes + at, sizeof word);
        fprintf(self->out, "%#x,", word);
    }
    fputs("};\n", self->out);
}

void ofz_define_variable(ofz_translator *self, const ofz_definition *variable)
{
    const ofz_note *note = ofz_note_of(self, variable);
    unsigned char *bytes = first_bytes(self, variable);
    size_t used = bytes ? pointee(self, variable)->size : 0;
    while (used > 0 && !bytes[used - 1])
        used--;
    if (self->status == OFFZE_OK && is_in_data(self, variable) && !note->is_in_bank)
        self->status = ofz_module_data_set(self->data, note->number, bytes, used);
    else if (bytes)
        put_table(self, variable, bytes, used);
    free(bytes);
}

char *ofz_read_string(ofz_translator *self, const ofz_definition *pointer)
{
    uint64_t offset = 0;
    const ofz_definition *variable = locate(self, pointer, &offset);
    if (!variable || variable->owner != variable || offset > pointee(self, variable)->size ||
        pointee(self, variable)->traits & OFZ_TRAIT_HOLDS_POINTER)
        return NULL;
    char *text = (char *)first_bytes(self, variable);
    return text ? memmove(text, text + offset, strlen(text + offset) + 1) : NULL;
}
