/* The program's own memory, while the driver has it pinned. */
#ifndef OFZ_STRICT_IMPORT_H
#define OFZ_STRICT_IMPORT_H

#include "driver/strict/state/object.h"

/* The import that holds an address, or NULL. */
strict_object *ofz_strict_import_at(const void *address);

#endif
