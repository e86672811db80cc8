/* What link.cl and link_more.cl share. */
#include <offze/kernel.h>

extern constant int weights[];
extern global int calls;

int weigh(int i);

inline int twice(int x)
{
    return 2 * x;
}
