#ifndef OFZ_TOOL_SELFTEST_H
#define OFZ_TOOL_SELFTEST_H

/* `offze selftest`. Gives the exit status. */
int ofz_tool_selftest(int argc, char **argv);

#endif
