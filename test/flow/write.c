/* A program as OpenCL C, with the macros of language.h. */
#include <inttypes.h>

#include "program.h"

/* # is the node's number, A to C are its parts, and @ and ^ name itself and its target. */
static const char *const patterns[] = {
    [CONSTANT] = "#u",
    [VARIABLE] = "v#",
    [GROUP_ID] = "(uint)get_group_id(0)",
    [GROUP_SIZE] = "size()",
    [SUB_GROUP_ID] = "get_sub_group_id()",
    [LOCAL_X] = "(uint)get_local_id(0)",
    [LOCAL_LINEAR_ID] = "id()",
    [INPUT] = "in[A % input_count]",
    [NEIGHBOUR] = "in[(int)get_local_id(0) * (# % 3) + #]",
    [ELEMENT] = "array[A % array_length]",
    [SUM] = "(A + B)",
    [DIFFERENCE] = "(A - B)",
    [PRODUCT] = "(A * B)",
    [QUOTIENT] = "(A / (B % 64 + 1))",
    [EXCLUSIVE_OR] = "exclusive_or(A, B)",
    [SHIFT] = "(A >> B % 32)",
    [LESS] = "(uint)((int)A < (int)B)",
    [CHOICE] = "(A & 1 ? B : C)",
    [ASSIGNMENT] = "v# = A;\n",
    [CALL] = "v# = function_^(shared_arguments, A, B);\n",
    [EXCHANGE] = "exchange(v#, A, B);\n",
    [GROUP_SUM] = "v# = offze_group_reduce_sum(A, scratch);\n",
    [GROUP_SCAN] = "v# = offze_group_inclusive_scan_sum(A, scratch);\n",
    [SUB_GROUP_MAX] = "v# = sub_group_reduce_max(A);\n",
    [SUB_GROUP_SCAN] = "v# = sub_group_scan_inclusive_add(A);\n",
    [BALLOT] = "v# = sub_group_ballot(A & 1).x;\n",
    [SHUFFLE] = "v# = sub_group_shuffle(A, B % get_sub_group_size());\n",
    [SET_ELEMENT] = "array[A % array_length] = B;\n",
    [STORE] = "output(#) += A;\n",
    [RETRY] = "add_by_retrying(total, A);\n",
    [BRANCH] = "if (A % # == 0) {\nB} else {\nC}\n",
    [SWITCH] = "switch (A % 3) {\ncase 0:\nBbreak;\ncase 2:\nCbreak;\n}\n",
    [LOOP] = "for (uint turns_@ = A % 5, v# = 0; v# < turns_@; v#++) {\nBnext_@:;\n}\nend_@:;\n",
    [BREAK] = "goto end_^;\n",
    [CONTINUE] = "goto next_^;\n",
    [RETURN] = "return hash;\n"};

static void write_name(const program *it, const node *named, bool is_function, FILE *out)
{
    if (is_function)
        fprintf(out, "%" PRIu64 "_%u", it->seed, named->number);
    else
        fprintf(out, "%td", named - it->nodes);
}

static void write_nodes(const program *it, const node *first, FILE *out)
{
    for (const node *each = first; each; each = each->next) {
        for (const char *at = patterns[each->kind]; *at; at++) {
            if (*at == '#')
                fprintf(out, "%u", each->number);
            else if (*at == '@' || *at == '^')
                write_name(it, *at == '@' ? each : each->target, each->kind == CALL, out);
            else if (*at >= 'A' && *at <= 'C')
                write_nodes(it, *at == 'A' ? each->a : *at == 'B' ? each->b : each->c, out);
            else
                fputc(*at, out);
        }
    }
}

void write_program(const program *it, FILE *out)
{
    for (const node *each = it->functions; each < it->functions + it->function_count; each++) {
        fprintf(out, "%suint function_", (it->seed / 8 + each->number) % 4 ? "" : "never_inlined ");
        write_name(it, each, true, out);
        fputs("(shared_parameters, uint of_group, uint of_item)\n{\ndeclare_variables;\n", out);
        write_nodes(it, each->a, out);
        fputs("return hash;\n}\n\n", out);
    }
    fprintf(out, "define_kernel(%" PRIu64 ", %u, %d)\n\n", it->seed, it->function_count - 1,
            it->has_sub_groups);
}
