/* Modules that are wrong, or extreme in size or depth, built word by word. */
#include "spirv/code.h"
#include "spirv/spirv.h"
#include "support/host.h"

static OFZ_VECTOR(uint32_t) words;
static ofz_spirv module;
static uint32_t void_type, function_type, int_type;

enum { VERSION_WORD = 1, ADDRESSING_WORD = 6, MODEL_WORD = 7 };

static void push(const uint32_t *added, size_t count)
{
    for (size_t i = 0; i < count; i++)
        assert_ok(ofz_vector_push(&words, added[i]));
}

static void emit_words(uint32_t *code, size_t count)
{
    code[0] |= (uint32_t)count << SpvWordCountShift;
    push(code, count);
}

#define emit(...) emit_words((uint32_t[]){__VA_ARGS__}, COUNT_OF(((uint32_t[]){__VA_ARGS__})))

static uint32_t new_id(void)
{
    return words.items[OFZ_SPIRV_BOUND_WORD]++;
}

static int start_module(void **state)
{
    (void)state;
    const uint32_t header[] = {SpvMagicNumber, 0x10000, 0, 1, 0};
    push(header, COUNT_OF(header));
    emit(SpvOpMemoryModel, SpvAddressingModelPhysical64, SpvMemoryModelOpenCL);
    void_type = new_id(), function_type = new_id(), int_type = new_id();
    emit(SpvOpTypeVoid, void_type);
    emit(SpvOpTypeFunction, function_type, void_type);
    emit(SpvOpTypeInt, int_type, 32, 0);
    return 0;
}

static int end_module(void **state)
{
    (void)state;
    ofz_spirv_free(&module);
    ofz_vector_free(&words);
    return 0;
}

static offze_status read_module(void)
{
    ofz_spirv_free(&module);
    return ofz_spirv_read(words.items, words.count * sizeof *words.items, &module);
}

static uint32_t start_function(void)
{
    uint32_t id = new_id();
    emit(SpvOpFunction, void_type, id, 0, function_type);
    return id;
}

static uint32_t add_caller(uint32_t callee)
{
    uint32_t id = start_function();
    emit(SpvOpFunctionCall, void_type, new_id(), callee);
    emit(SpvOpFunctionEnd);
    return id;
}

static void name_kernel(uint32_t function)
{
    emit(SpvOpEntryPoint, SpvExecutionModelKernel, function, 'k');
}

/* A kernel above a chain of calls, whose last function uses local variables of one int each. */
static void add_call_chain(uint32_t depth, uint32_t variables)
{
    uint32_t pointer = new_id();
    emit(SpvOpTypePointer, pointer, SpvStorageClassWorkgroup, int_type);
    for (uint32_t i = 0; i < variables; i++)
        emit(SpvOpVariable, pointer, new_id(), SpvStorageClassWorkgroup);
    uint32_t function = start_function();
    for (uint32_t i = 0; i < variables; i++)
        emit(SpvOpLoad, int_type, new_id(), pointer + 1 + i);
    emit(SpvOpFunctionEnd);
    for (uint32_t i = 0; i < depth; i++)
        function = add_caller(function);
    name_kernel(function);
}

static void follows_calls_of_any_depth(void **state)
{
    (void)state;
    add_call_chain(200000, 3);
    assert_ok(read_module());
    assert_int_equal(module.kernels.items[0].static_local_bytes, 12);
}

static void refuses_quadratic_work(void **state)
{
    (void)state;
    add_call_chain(20000, 20000);
    assert_fails(read_module(), OFFZE_ERROR_TOO_LARGE, "local variables");
}

static void survives_recursion(void **state)
{
    (void)state;
    name_kernel(add_caller(words.items[OFZ_SPIRV_BOUND_WORD]));
    assert_ok(read_module());
    assert_int_equal(module.kernels.count, 1);
}

static void nests_types_to_any_depth(void **state)
{
    (void)state;
    uint32_t type = new_id();
    emit(SpvOpTypeFloat, type, 64);
    for (int i = 0; i < 200000; i++, type++)
        emit(SpvOpTypeStruct, new_id(), type);
    name_kernel(start_function());
    emit(SpvOpFunctionParameter, type, new_id());
    emit(SpvOpFunctionEnd);
    assert_ok(read_module());
    assert_int_equal(module.kernels.items[0].features, OFFZE_FEATURE_FP64);
    assert_int_equal(module.kernels.items[0].parameters.items[0].info.type.size, 8);
    for (int i = 0; i < 64; i++) {
        uint32_t pair = new_id();
        emit(SpvOpTypeStruct, pair, type, type);
        type = pair;
    }
    assert_fails(read_module(), OFFZE_ERROR_TOO_LARGE, "type", "limit");
}

static void does_not_take_literals_for_ids(void **state)
{
    (void)state;
    uint32_t wide = new_id(), value = new_id();
    emit(SpvOpTypeFloat, wide, 64);
    emit(SpvOpConstant, int_type, value, wide);
    name_kernel(start_function());
    emit(SpvOpLoad, int_type, new_id(), value, SpvMemoryAccessAlignedMask, wide);
    emit(SpvOpCompositeExtract, int_type, new_id(), value, wide);
    emit(SpvOpExtInst, int_type, new_id(), value, wide, value);
    emit(SpvOpSwitch, value, value, wide, value);
    emit(SpvOpFunctionEnd);
    assert_ok(read_module());
    assert_int_equal(module.kernels.items[0].features, 0);
}

static void refuses_too_many_parameters(void **state)
{
    (void)state;
    name_kernel(start_function());
    for (int i = 0; i <= OFZ_SPIRV_MAX_PARAMETERS; i++)
        emit(SpvOpFunctionParameter, int_type, new_id());
    emit(SpvOpFunctionEnd);
    assert_fails(read_module(), OFFZE_ERROR_TOO_LARGE, "kernel k", "4096 parameters");
}

static void names_each_fault_in_a_word(void **state)
{
    (void)state;
    static const struct {
        uint32_t place, value;
        offze_status status;
        const char *message;
    } faults[] = {
        {0, 42, OFFZE_ERROR_DAMAGED, "do not start as SPIR-V"},
        {VERSION_WORD, 0x10700, OFFZE_ERROR_TOO_NEW, "1.7"},
        {VERSION_WORD, 0x20000, OFFZE_ERROR_TOO_NEW, "2.0"},
        {VERSION_WORD, 1, OFFZE_ERROR_DAMAGED, "not a version"},
        {OFZ_SPIRV_BOUND_WORD, UINT32_MAX, OFFZE_ERROR_TOO_LARGE, "4294967295 ids"},
        {OFZ_SPIRV_BOUND_WORD, 2, OFFZE_ERROR_DAMAGED, "id 2 is outside"},
        {OFZ_SPIRV_HEADER_WORDS, 0, OFFZE_ERROR_DAMAGED, "only 0 words"},
        {ADDRESSING_WORD, SpvAddressingModelPhysical32, OFFZE_ERROR_DAMAGED, "spir64"},
        {MODEL_WORD, SpvMemoryModelGLSL450, OFFZE_ERROR_DAMAGED, "shaders"},
        {MODEL_WORD + 2, 2, OFFZE_ERROR_DAMAGED, "id 2 is defined twice"},
    };
    for (size_t i = 0; i < COUNT_OF(faults); i++) {
        uint32_t sound = words.items[faults[i].place];
        words.items[faults[i].place] = faults[i].value;
        assert_fails(read_module(), faults[i].status, faults[i].message);
        words.items[faults[i].place] = sound;
    }
    add_call_chain(0, 0);
    assert_ok(read_module());
    add_call_chain(0, 0);
    assert_fails(read_module(), OFFZE_ERROR_DAMAGED, "two kernels are named k");
}

static void notices_a_cut_anywhere_in_the_code(void **state)
{
    (void)state;
    uint32_t first = words.items[OFZ_SPIRV_BOUND_WORD];
    name_kernel(first);
    size_t declared = words.count * sizeof *words.items;
    add_caller(first + 2);
    start_function();
    emit(SpvOpFunctionEnd);
    for (size_t size = declared; size < words.count * sizeof *words.items; size++)
        assert_fails(ofz_spirv_read(words.items, size, &module), OFFZE_ERROR_DAMAGED, "truncated");
    assert_ok(read_module());
}

#define module_test(test) cmocka_unit_test_setup_teardown(test, start_module, end_module)

int main(void)
{
    const struct CMUnitTest tests[] = {
        module_test(follows_calls_of_any_depth),
        module_test(refuses_quadratic_work),
        module_test(survives_recursion),
        module_test(nests_types_to_any_depth),
        module_test(does_not_take_literals_for_ids),
        module_test(refuses_too_many_parameters),
        module_test(names_each_fault_in_a_word),
        module_test(notices_a_cut_anywhere_in_the_code),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
