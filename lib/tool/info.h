#ifndef OFZ_TOOL_INFO_H
#define OFZ_TOOL_INFO_H

/* `offze info`, whose name is argv[0]. Gives the exit status. */
int ofz_tool_info(int argc, char **argv);

#endif
