/* The source of the masks for projective coordinates. */
#pragma once

#include "system/words.h"

typedef struct {
    word w[4];
} random_state;

/* The seed must not be all zero. */
void random_seed(const random_state *seed);
word random_word(void);
