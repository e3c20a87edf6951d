#pragma once

#include "constants.h"

/* A pairing with infinity runs on meaningless values, in the same time. This then makes its result
 * the identity: all zero but for `unit`. */
#define one_at_infinity(r, unit, p, q)                \
    do {                                              \
        mask trivial = (p)->infinity | (q)->infinity; \
        clear_if(r, trivial);                         \
        copy_if(unit, &FP_ONE, trivial);              \
    } while (0)
