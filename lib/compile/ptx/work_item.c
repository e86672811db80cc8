/* The work-item functions, from CUDA's special registers and the hidden ofz_ptx_launch. */
#include "base/vector.h"
#include "compile/ptx/lower.h"

/* In these pieces of IR, # stands for x, y or z, and ^ for 0, 1 or 2. What a function does not use
 * is optimized away. The ranges let LLVM multiply in 32 bits. */
static const char declarations[] = "declare i32 @llvm.nvvm.read.ptx.sreg.tid.#()\n"
                                   "declare i32 @llvm.nvvm.read.ptx.sreg.ntid.#()\n"
                                   "declare i32 @llvm.nvvm.read.ptx.sreg.ctaid.#()\n";

static const char values[] =
    "%tid^ = call i32 @llvm.nvvm.read.ptx.sreg.tid.#(), !range !{i32 0, i32 1024}\n"
    "%ntid^ = call i32 @llvm.nvvm.read.ptx.sreg.ntid.#(), !range !{i32 1, i32 1025}\n"
    "%ctaid^ = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.#(), !range !{i32 0, i32 2147483647}\n"
    "%first_item^ = extractvalue " OFZ_IR_LAUNCH ", 0, ^\n"
    "%first_group^ = extractvalue " OFZ_IR_LAUNCH ", 1, ^\n"
    "%group_count^ = extractvalue " OFZ_IR_LAUNCH ", 2, ^\n"
    "%offset^ = extractvalue " OFZ_IR_LAUNCH ", 3, ^\n"
    "%get_local_id^ = zext i32 %tid^ to i64\n"
    "%get_local_size^ = zext i32 %ntid^ to i64\n"
    "%get_num_groups^ = zext i32 %group_count^ to i64\n"
    "%get_global_offset^ = zext i32 %offset^ to i64\n"
    "%get_global_size^ = mul nuw nsw i64 %get_num_groups^, %get_local_size^\n"
    "%group^ = add nuw i32 %first_group^, %ctaid^\n"
    "%get_group_id^ = zext i32 %group^ to i64\n"
    "%block^ = zext i32 %ctaid^ to i64\n"
    "%before^ = mul nuw nsw i64 %block^, %get_local_size^\n"
    "%within^ = add nuw nsw i64 %before^, %get_local_id^\n"
    "%get_global_id^ = add nuw nsw i64 %within^, %first_item^\n"
    "%from_zero^ = sub i64 %get_global_id^, %get_global_offset^\n";

static void write_for_each_axis(FILE *out, const char *text)
{
    for (int axis = 0; axis < 3; axis++)
        for (const char *at = text; *at; at++)
            fputc(*at == '#' ? 'x' + axis : *at == '^' ? '0' + axis : *at, out);
}

void ofz_ir_write_work_item_declarations(FILE *out)
{
    write_for_each_axis(out, declarations);
}

static const struct {
    const char *name, *value;
    int past_the_last_dimension;
} by_dimension[] = {
    {"get_global_id", "get_global_id", 0},         {"get_global_size", "get_global_size", 1},
    {"get_global_offset", "get_global_offset", 0}, {"get_local_id", "get_local_id", 0},
    {"get_local_size", "get_local_size", 1},       {"get_enqueued_local_size", "get_local_size", 1},
    {"get_group_id", "get_group_id", 0},           {"get_num_groups", "get_num_groups", 1},
};

static void write_by_dimension(FILE *out, const char *value, int otherwise)
{
    write_for_each_axis(out, values);
    write_for_each_axis(out, "%is^ = icmp eq i32 %a0, ^\n");
    fprintf(out, "%%z = select i1 %%is2, i64 %%%s2, i64 %d\n", value, otherwise);
    fprintf(out, "%%y = select i1 %%is1, i64 %%%s1, i64 %%z\n", value);
    fprintf(out, "%%x = select i1 %%is0, i64 %%%s0, i64 %%y\nret i64 %%x\n", value);
}

static void write_linear_id(FILE *out, const char *id, const char *size)
{
    write_for_each_axis(out, values);
    fprintf(out, "%%planes = mul i64 %%%s2, %%%s1\n%%row = add i64 %%planes, %%%s1\n", id, size,
            id);
    fprintf(out, "%%rows = mul i64 %%row, %%%s0\n%%id = add i64 %%rows, %%%s0\n", size, id);
    fputs("ret i64 %id\n", out);
}

bool ofz_ir_write_work_item_body(FILE *out, ofz_span name)
{
    for (size_t i = 0; i < OFZ_COUNT(by_dimension); i++) {
        if (ofz_span_is(name, by_dimension[i].name)) {
            write_by_dimension(out, by_dimension[i].value, by_dimension[i].past_the_last_dimension);
            return true;
        }
    }
    if (ofz_span_is(name, "get_global_linear_id"))
        write_linear_id(out, "from_zero", "get_global_size");
    else if (ofz_span_is(name, "get_local_linear_id"))
        write_linear_id(out, "get_local_id", "get_local_size");
    else if (ofz_span_is(name, "get_work_dim"))
        fputs("%count = extractvalue " OFZ_IR_LAUNCH ", 4\nret i32 %count\n", out);
    else
        return false;
    return true;
}
