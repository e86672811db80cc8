/* Names that the library keeps after a call, such as a call site's file. The caller's own string
 * may be in a plugin that is then unloaded. */
#ifndef OFZ_BASE_INTERN_H
#define OFZ_BASE_INTERN_H

/* An equal string that lasts as long as the process. Gives NULL for NULL, or without memory. */
const char *ofz_intern(const char *name);

#endif
