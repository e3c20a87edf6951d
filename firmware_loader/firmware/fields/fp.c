#include "fields/fp.h"

#include "constants.h"
#include "system/random.h"

#if !DIVSTEPS

/* r = a^exponent, for a public exponent of exactly `bits` bits. r must not be a. */
static void fp_pow(fp *r, const fp *a, const word *exponent, unsigned bits) {
    copy(r, a);
    for (unsigned i = bits - 1; i--;) {
        fp_sqr(r, r);
        if (bit_at(exponent, i)) fp_mul(r, r, a);
    }
}

#if INVERT_BY_U

/* Appendix A.2 of the paper: p − 2 = (6u − 1) + 24u² + 36u³ + 36u⁴, for u > 0. */
void fp_inv(fp *r, const fp *a) {
    fp product, x, y;
    fp_pow(&product, a, SIX_U_MINUS_1, SIX_U_MINUS_1_BITS);
    fp_mul(&x, &product, a);           /* 6u */
    fp_pow(&y, &x, ABS_U, ABS_U_BITS); /* 6u² */
    fp_sqr(&y, &y);                    /* 12u² */
    fp_sqr(&x, &y);                    /* 24u² */
    fp_mul(&product, &product, &x);
    fp_mul(&x, &x, &y);                /* 36u² */
    fp_pow(&y, &x, ABS_U, ABS_U_BITS); /* 36u³ */
    fp_mul(&product, &product, &y);
    fp_pow(&x, &y, ABS_U, ABS_U_BITS); /* 36u⁴ */
    fp_mul(r, &product, &x);
    fp_wait();
}

#else

void fp_inv(fp *r, const fp *a) {
    fp power;
    fp_pow(&power, a, P_MINUS_2, P_MINUS_2_BITS);
    copy(r, &power);
}

#endif
#endif /* !DIVSTEPS */

void fp_one(fp *r) { copy(r, &FP_ONE); }

void fp_blinding(fp *r) {
    fp_one(r);
    if (!RANDOMISE) return;
    for (unsigned i = 0; i < FP_WORDS; i++) r->w[i] = random_word();
    /* One bit shorter than p, and odd: in range and not zero, with no rejection loop. */
    r->w[FP_WORDS - 1] &= (1u << (FP_BITS - 1) % 32) - 1;
    r->w[0] |= 1;
}

#if !LAYER_READS_ROM
void fp_mul_constant(fp *r, const fp *a, const fp *constant) {
    fp in_ram;
    copy(&in_ram, constant);
    fp_mul(r, a, &in_ram);
    fp_wait();
}
#endif
