#include "driver/strict/state/order.h"

static uint64_t newest;

static uint64_t *word_of(strict_set *set, uint64_t serial)
{
    return &set->words[serial % STRICT_WINDOW / 64];
}

static uint64_t bit_of(uint64_t serial)
{
    return UINT64_C(1) << serial % 64;
}

uint64_t ofz_strict_next_serial(void)
{
    return ++newest;
}

void ofz_strict_set_refresh(strict_set *set)
{
    if (newest - set->newest >= STRICT_WINDOW)
        *set = (strict_set){.newest = newest};
    while (set->newest < newest) {
        set->newest++;
        *word_of(set, set->newest) &= ~bit_of(set->newest);
    }
}

void ofz_strict_set_add(strict_set *set, uint64_t serial)
{
    ofz_strict_set_refresh(set);
    *word_of(set, serial) |= bit_of(serial);
}

bool ofz_strict_set_has(strict_set *set, uint64_t serial)
{
    ofz_strict_set_refresh(set);
    return newest - serial >= STRICT_WINDOW || (*word_of(set, serial) & bit_of(serial));
}

void ofz_strict_set_join(strict_set *set, strict_set *other)
{
    ofz_strict_set_refresh(set);
    ofz_strict_set_refresh(other);
    for (int i = 0; i < STRICT_SET_WORDS; i++)
        set->words[i] |= other->words[i];
}
