/* Marsaglia's xorshift128. It stands in for a hardware generator, and is predictable. */
#include "system/random.h"

static random_state state;

void random_seed(const random_state *seed) { copy(&state, seed); }

word random_word(void) {
    word oldest = state.w[0] ^ state.w[0] << 11, newest = state.w[3];
    state.w[0] = state.w[1];
    state.w[1] = state.w[2];
    state.w[2] = newest;
    return state.w[3] = newest ^ newest >> 19 ^ oldest ^ oldest >> 8;
}
