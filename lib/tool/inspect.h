#ifndef OFZ_TOOL_INSPECT_H
#define OFZ_TOOL_INSPECT_H

/* `offze inspect`, whose name is argv[0]. Gives the exit status. */
int ofz_tool_inspect(int argc, char **argv);

#endif
