/* Squaring in the cyclotomic subgroup. After Granger and Scott, with f̄ the conjugate in Fp4:
 * f² = (3·f0² − 2·f̄0) + (3s·f2² + 2·f̄1)·z + (3·f1² − 2·f̄2)·z². */
#include "constants.h"
#include "tuned/fields/products.h"

/* c ← 3·square + 2c */
INLINE void plus_term(fp2 *c, const fp2 *square) {
    fp2_add(c, square, c);
    fp2_add(c, c, c);
    fp2_add(c, c, square);
}

/* c ← 3·square − 2c */
INLINE void minus_term(fp2 *c, const fp2 *square) {
    fp2_sub(c, square, c);
    fp2_add(c, c, c);
    fp2_add(c, c, square);
}

/* Karabina's compression: the new f1 and f2 do not depend on f0, which this leaves as it was. */
static void compressed_sqr(fp12 *f) {
    fp4 f1_squared, f2_squared;
    fp4_lazy_sqr(&f1_squared, &f->c1);
    fp4_lazy_sqr(&f2_squared, &f->c2);
    fp2_mul_xi(&f2_squared.c1, &f2_squared.c1);
    plus_term(&f->c1.c0, &f2_squared.c1);
    minus_term(&f->c1.c1, &f2_squared.c0);
    minus_term(&f->c2.c0, &f1_squared.c0);
    plus_term(&f->c2.c1, &f1_squared.c1);
    fp_wait();
}

/* The z term of f² is also 2·f0·f1 + s·f2², so f0 = (s·f2² + f̄1)/f1. If f1 is zero then so is f2,
 * and the subgroup's only element in Fp4 is 1. */
static void decompress(fp12 *f) {
    fp4 t;
    fp4_lazy_sqr(&t, &f->c2);
    fp4_mul_s(&t, &t);
    fp2_add(&t.c0, &t.c0, &f->c1.c0);
    fp2_sub(&t.c1, &t.c1, &f->c1.c1);
    fp4_inv(&f->c0, &f->c1);
    fp4_mul(&f->c0, &f->c0, &t);
    copy_if(&f->c0.c0.c0, &FP_ONE, is_zero(&f->c1));
}

void fp12_cyclotomic_sqr(fp12 *f) {
    fp4 f0_squared;
    fp4_lazy_sqr(&f0_squared, &f->c0);
    minus_term(&f->c0.c0, &f0_squared.c0);
    plus_term(&f->c0.c1, &f0_squared.c1);
    compressed_sqr(f);
}

void fp12_cyclotomic_sqr_times(fp12 *f, unsigned count) {
    if (COMPRESSED_SQUARING && count >= SQUARES_WORTH_A_DECOMPRESSION) {
        while (count--) compressed_sqr(f);
        decompress(f);
    } else {
        while (count--) fp12_cyclotomic_sqr(f);
    }
}
