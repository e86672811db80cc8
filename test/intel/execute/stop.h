/* How the harness gives up. It has no other kind of failure, so that none can pass for a result. */
#ifndef EXECUTE_STOP_H
#define EXECUTE_STOP_H

/* Prints the reason, makes execute.sh fail whatever becomes of the status, and ends the process. */
__attribute__((format(printf, 1, 2))) _Noreturn void stop(const char *format, ...);

/* The folder that execute.sh made for this run. */
const char *run_folder(void);

/* Leaves an empty file in that folder, for execute.sh to find afterwards. */
void leave_mark(const char *name);

#endif
