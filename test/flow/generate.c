/* usage: generate FIRST COUNT
 * Prints the kernels of COUNT seeds. */
#include <stdlib.h>

#include "program.h"

int main(int argc, char **argv)
{
    static program made;
    if (argc != 3) {
        fputs("usage: generate FIRST COUNT\n", stderr);
        return 2;
    }
    printf("enum { input_count = %d, array_length = %d, max_items = %d };\n"
           "enum { result_row = %d, sub_group_row = %d, lane_row = %d };\n"
           "#include \"language.h\"\n\n",
           INPUTS, ARRAY_LENGTH, MAX_ITEMS, RESULT_ROW, SUB_GROUP_ROW, LANE_ROW);
    const uint64_t first = strtoull(argv[1], NULL, 10), count = strtoull(argv[2], NULL, 10);
    for (uint64_t seed = first; seed < first + count; seed++) {
        make_program(seed, &made);
        write_program(&made, stdout);
    }
    return 0;
}
