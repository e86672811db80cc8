#include "compile/frontend/ir_axes.h"

#include "compile/frontend/ir_text.h"

/* NULL if `callee` asks for no id or size. */
static const char *value_past_the_axes(const char *callee)
{
    static const char *const queries[][2] = {
        {"_Z13get_global_idj(", "0"},   {"_Z12get_local_idj(", "0"},
        {"_Z12get_group_idj(", "0"},    {"_Z17get_global_offsetj(", "0"},
        {"_Z15get_global_sizej(", "1"}, {"_Z14get_local_sizej(", "1"},
        {"_Z14get_num_groupsj(", "1"},  {"_Z23get_enqueued_local_sizej(", "1"}};
    for (size_t i = 0; i < OFZ_COUNT(queries); i++)
        if (ofz_starts_with(callee, queries[i][0]))
            return queries[i][1];
    return NULL;
}

bool ofz_ir_put_axis_query(FILE *out, const char *line, const char *callee)
{
    const char *beyond = value_past_the_axes(callee), *result = find_in_line(line, "%");
    const char *close = find_in_line(callee, ")"), *axis = close;
    if (!beyond || !close || !result || result > callee)
        return false;
    while (axis[-1] != ' ')
        axis--;
    const int axis_size = (int)(close - axis), size = (int)name_length(result + 1);
    if (axis_size == 1 && *axis < '3')
        return false;
    const char *name = result + 1;
    fprintf(out, "%%is_axis.%.*s = icmp ult i32 %.*s, 3\n", size, name, axis_size, axis);
    fprintf(out, "%%axis.%.*s = select i1 %%is_axis.%.*s, i32 %.*s, i32 0\n", size, name, size,
            name, axis_size, axis);
    fprintf(out, "%%along.%.*s%%axis.%.*s%.*s", (int)(axis - name), name, size, name,
            (int)(next_line(close) - close), close);
    fprintf(out, "%%%.*s = select i1 %%is_axis.%.*s, i64 %%along.%.*s, i64 %s\n", size, name, size,
            name, size, name, beyond);
    return true;
}
