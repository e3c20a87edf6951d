#include "system/words.h"

#include "fields/fp.h"

void words_copy(word *r, const word *a, unsigned count) {
    fp_wait();
    while (count--) r[count] = a[count];
}

void words_clear(word *r, unsigned count) {
    fp_wait();
    while (count--) r[count] = 0;
}

void words_copy_if(word *r, const word *a, unsigned count, mask condition) {
    fp_wait();
    while (count--) r[count] ^= (r[count] ^ a[count]) & condition;
}

void words_clear_if(word *r, unsigned count, mask condition) {
    fp_wait();
    while (count--) r[count] &= ~condition;
}

void words_swap_if(word *a, word *b, unsigned count, mask condition) {
    fp_wait();
    while (count--) {
        word difference = (a[count] ^ b[count]) & condition;
        a[count] ^= difference;
        b[count] ^= difference;
    }
}

mask words_are_zero(const word *a, unsigned count) {
    word any = 0;
    fp_wait();
    while (count--) any |= a[count];
    /* Halving first keeps the compiler from seeing a comparison, which it would make a branch. */
    return mask_of(((any >> 1 | (any & 1)) - 1) >> 31);
}
