#include "compile/frontend/ir_failures.h"

#include <offze/kernel/failure.h>

#include "compile/frontend/ir_text.h"

bool ofz_ir_declares_collective(const char *line)
{
    return ofz_starts_with(line, "declare ") && !find_in_line(line, "get_") &&
           (find_in_line(line, "barrier") || find_in_line(line, "_group_"));
}

/* The variable is weak, since each variant defines it. */
static void put_record(FILE *out)
{
    size_t size = sizeof(offze_detail_failure);
    fprintf(out,
            "@" OFFZE_DETAIL_FAILURE
            " = weak addrspace(1) global [%zu x i8] zeroinitializer, align 8\n"
            "define internal spir_func i8 addrspace(1)* @offze_detail_failure_bytes() {\n"
            "ret i8 addrspace(1)* bitcast ([%zu x i8] addrspace(1)* @" OFFZE_DETAIL_FAILURE
            " to i8 addrspace(1)*)\n}\n",
            size, size);
}

/* The function's own `ret` has its type. The line after this one, `unreachable`, becomes a block
 * that nothing reaches. */
static void put_return(FILE *out, const char *function)
{
    const char *end = strstr(function, "\n}\n");
    const char *line = memmem(function, (size_t)(end - function), "\n  ret ", strlen("\n  ret "));
    if (!line)
        return;
    const char *type = line + strlen("\n  ret "), *at = type;
    /* A value may be a constant with blanks in it, so the type's end is found by its brackets. */
    for (int depth = 0; depth > 0 || !strchr(" ,\n", *at) || ofz_starts_with(at, " addrspace(");
         at++)
        depth += (strchr("<[{", *at) != NULL) - (strchr(">]}", *at) != NULL);
    fprintf(out, "ret %.*s%s\n", (int)(at - type), type,
            ofz_starts_with(type, "void") ? "" : " zeroinitializer");
    fprintf(out, "offze.left.%ld:\n", ftell(out));
}

bool ofz_ir_put_failure(FILE *out, const char *line, const char *function, bool may_leave)
{
    bool is_declaration = ofz_starts_with(line, "declare ");
    if (is_declaration && find_in_line(line, "@offze_detail_failure_bytes("))
        put_record(out);
    else if (is_declaration && find_in_line(line, "@offze_detail_may_leave("))
        fprintf(out, "define internal spir_func i32 @offze_detail_may_leave() {\nret i32 %d\n}\n",
                may_leave);
    else if (*line == ' ' && find_in_line(line, "@offze_detail_leave("))
        put_return(out, function);
    else
        return is_declaration && find_in_line(line, "@offze_detail_leave(");
    return true;
}
