/* `offze compile`. It needs nothing of the library, which it helps to build. */
#ifndef OFZ_TOOL_COMPILE_H
#define OFZ_TOOL_COMPILE_H

enum { OFZ_EXIT_USAGE = 2 };

/* argv[0] is the name of the command. Gives the exit status. */
int ofz_tool_compile(int argc, char **argv);

void ofz_tool_print_version(void);

/* Between these two, a signal that would end the command lets it remove its files first. */
void ofz_tool_catch_interruptions(void);
void ofz_tool_heed_interruption(void);

#endif
