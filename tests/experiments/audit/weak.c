/* Functions with known weaknesses, and sound ones beside them. */
#include <stdint.h>
#include <stdlib.h>

int early_exit(const uint8_t *a, const uint8_t *b, int size) {
    for (int i = 0; i < size; i++)
        if (a[i] != b[i]) return 0; /* EARLY EXIT */
    return 1;
}

unsigned differences(const uint8_t *a, const uint8_t *b, int size) {
    unsigned any = 0;
    for (int i = 0; i < size; i++) any |= a[i] ^ b[i];
    return any;
}

volatile unsigned sink;

void late_branch(const uint8_t *key, unsigned delay) {
    while (delay--) sink = delay;
    if (key[5] & 8) sink = 1; /* ONE BIT */
}

static const uint8_t SBOX[16] = {12, 5, 6, 11, 9, 0, 10, 13, 3, 14, 15, 8, 4, 7, 1, 2};

unsigned substitute(unsigned key) { return SBOX[key & 15]; /* LOOK-UP */ }

unsigned ignore(const uint8_t *key) {
    (void)key;
    return sink;
}

void trap_on_zero(unsigned key) {
    if (!key) __builtin_trap();
}

__attribute__((noinline)) unsigned mix(const volatile unsigned *x) {
    unsigned sum = 0;
    for (int i = 0; i < 20; i++) sum = sum * 33 + *x;
    return sum;
}

void once(unsigned *r, const unsigned *x) { *r = mix(x); }

int twice(unsigned *r, const unsigned *x) {
    *r = mix(x);
    return *r != mix(x);
}

void twice_or_exit(unsigned *r, const unsigned *x) {
    if (twice(r, x)) exit(3);
}
