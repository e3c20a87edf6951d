/* Secret scalars and exponents. */
#pragma once

#include "parameters.h"
#include "system/words.h"

typedef struct {
    word w[SCALAR_WORDS];
} scalar;

/* A scalar k as the co-Z ladder needs it: `digits` ≡ ±k (mod n), with exactly LADDER_BITS bits. */
typedef struct {
    scalar digits;
    mask negated, zero;
} ladder_scalar;

/* k must have no more bits than n. */
void scalar_for_ladder(ladder_scalar *r, const scalar *k);
