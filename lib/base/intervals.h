/* A set of half-open intervals, which may overlap. Adding, removing and finding each one that meets
 * a range take logarithmic time. The caller embeds the nodes in its own structs, so nothing here
 * allocates or fails. */
#ifndef OFZ_BASE_INTERVALS_H
#define OFZ_BASE_INTERVALS_H

#include <stddef.h>

typedef struct ofz_interval {
    size_t begin, end; /* they must not change while the interval is in a set */
    size_t reach;      /* the greatest end below this node */
    struct ofz_interval *children[2];
} ofz_interval;

/* All zeros is an empty set. */
typedef struct ofz_intervals {
    ofz_interval *root;
} ofz_intervals;

void ofz_intervals_add(ofz_intervals *set, ofz_interval *interval);
void ofz_intervals_remove(ofz_intervals *set, const ofz_interval *interval);

/* The first interval that overlaps [begin, end), in the order of their beginnings, or the first
 * after `after` unless that is NULL. `after` need no longer be in the set. Gives the struct that
 * starts with the interval, or NULL. */
void *ofz_intervals_find(const ofz_intervals *set, size_t begin, size_t end, const void *after);

#endif
