#include "fields/fp12.h"

#include "constants.h"

void fp12_one(fp12 *f) {
    clear(f);
    fp_one(&f->c0.c0.c0);
}

/* Karatsuba: six Fp4 products. */
void fp12_mul(fp12 *f, const fp12 *g) {
    fp4 v0, v1, v2, t;
    fp4_mul(&v0, &f->c0, &g->c0);
    fp4_mul(&v1, &f->c1, &g->c1);
    fp4_mul(&v2, &f->c2, &g->c2);

    fp4_add(&t, &f->c1, &f->c2);
    fp4_add(&f->c1, &f->c0, &f->c1);
    fp4_add(&f->c2, &f->c0, &f->c2);

    /* c0 = v0 + s·((f1 + f2)(g1 + g2) − v1 − v2) */
    fp4_add(&f->c0, &g->c1, &g->c2);
    fp4_mul(&t, &t, &f->c0);
    fp4_sub(&t, &t, &v1);
    fp4_sub(&t, &t, &v2);
    fp4_mul_s(&t, &t);
    fp4_add(&f->c0, &v0, &t);

    /* c1 = (f0 + f1)(g0 + g1) − v0 − v1 + s·v2 */
    fp4_add(&t, &g->c0, &g->c1);
    fp4_mul(&f->c1, &f->c1, &t);
    fp4_sub(&f->c1, &f->c1, &v0);
    fp4_sub(&f->c1, &f->c1, &v1);
    fp4_mul_s(&t, &v2);
    fp4_add(&f->c1, &f->c1, &t);

    /* c2 = (f0 + f2)(g0 + g2) − v0 − v2 + v1 */
    fp4_add(&t, &g->c0, &g->c2);
    fp4_mul(&f->c2, &f->c2, &t);
    fp4_sub(&f->c2, &f->c2, &v0);
    fp4_sub(&f->c2, &f->c2, &v2);
    fp4_add(&f->c2, &f->c2, &v1);
    fp_wait();
}

/* The same with g2 = 0 and g1 in Fp2: thirteen Fp2 products. */
void fp12_mul_sparse(fp12 *f, const fp12_sparse *g) {
    fp4 v0, v1, t;
    fp4_mul(&v0, &f->c0, &g->c0);
    fp4_mul_fp2(&v1, &f->c1, &g->c1);

    /* c1 = (f0 + f1)(g0 + g1) − v0 − v1 */
    fp2_add(&t.c0, &g->c0.c0, &g->c1);
    copy(&t.c1, &g->c0.c1);
    fp4_add(&f->c1, &f->c0, &f->c1);
    fp4_mul(&f->c1, &f->c1, &t);
    fp4_sub(&f->c1, &f->c1, &v0);
    fp4_sub(&f->c1, &f->c1, &v1);

    /* c0 = v0 + s·f2·g1 */
    fp4_mul_fp2(&t, &f->c2, &g->c1);
    fp4_mul_s(&t, &t);
    fp4_add(&f->c0, &v0, &t);

    /* c2 = f2·g0 + v1 */
    fp4_mul(&f->c2, &f->c2, &g->c0);
    fp4_add(&f->c2, &f->c2, &v1);
    fp_wait();
}

/* Chung and Hasan's SQR2: two products and three squares in Fp4. */
void fp12_sqr(fp12 *f) {
    fp4 two_f0_f1, two_f1_f2, f2_squared;
    fp4_mul(&two_f0_f1, &f->c0, &f->c1);
    fp4_add(&two_f0_f1, &two_f0_f1, &two_f0_f1);
    fp4_mul(&two_f1_f2, &f->c1, &f->c2);
    fp4_add(&two_f1_f2, &two_f1_f2, &two_f1_f2);
    fp4_sqr(&f2_squared, &f->c2);

    /* c2 = (f0 − f1 + f2)² + 2·f0·f1 + 2·f1·f2 − f0² − f2² */
    fp4_add(&f->c2, &f->c2, &f->c0);
    fp4_sub(&f->c2, &f->c2, &f->c1);
    fp4_sqr(&f->c2, &f->c2);
    fp4_sqr(&f->c0, &f->c0);
    fp4_add(&f->c2, &f->c2, &two_f0_f1);
    fp4_add(&f->c2, &f->c2, &two_f1_f2);
    fp4_sub(&f->c2, &f->c2, &f->c0);
    fp4_sub(&f->c2, &f->c2, &f2_squared);

    /* c0 = f0² + 2s·f1·f2 */
    fp4_mul_s(&f->c1, &two_f1_f2);
    fp4_add(&f->c0, &f->c0, &f->c1);

    /* c1 = 2·f0·f1 + s·f2² */
    fp4_mul_s(&f->c1, &f2_squared);
    fp4_add(&f->c1, &f->c1, &two_f0_f1);
    fp_wait();
}

/* c = 3·square ± 2·c̄, where `combine` gives the sign. */
static void granger_scott_term(fp4 *c, const fp4 *square,
                               void (*combine)(fp4 *, const fp4 *, const fp4 *)) {
    fp4 triple;
    fp4_add(&triple, square, square);
    fp4_add(&triple, &triple, square);
    fp4_conjugate(c);
    fp4_add(c, c, c);
    combine(c, &triple, c);
    fp_wait();
}

/* Granger and Scott: f² = (3·f0² − 2·f̄0) + (3s·f2² + 2·f̄1)·z + (3·f1² − 2·f̄2)·z². */
void fp12_cyclotomic_sqr(fp12 *f) {
    fp4 square, f1_squared;
    fp4_sqr(&square, &f->c0);
    granger_scott_term(&f->c0, &square, fp4_sub);
    fp4_sqr(&f1_squared, &f->c1);
    fp4_sqr(&square, &f->c2);
    fp4_mul_s(&square, &square);
    granger_scott_term(&f->c1, &square, fp4_add);
    granger_scott_term(&f->c2, &f1_squared, fp4_sub);
}

/* The adjugate (a0, a1, a2) over the norm f0·a0 + s·(f2·a1 + f1·a2). */
void fp12_inv(fp12 *f) {
    fp4 a0, a1, a2, t;

    /* a0 = f0² − s·f1·f2 */
    fp4_sqr(&a0, &f->c0);
    fp4_mul(&t, &f->c1, &f->c2);
    fp4_mul_s(&t, &t);
    fp4_sub(&a0, &a0, &t);

    /* a1 = s·f2² − f0·f1 */
    fp4_sqr(&a1, &f->c2);
    fp4_mul_s(&a1, &a1);
    fp4_mul(&t, &f->c0, &f->c1);
    fp4_sub(&a1, &a1, &t);

    /* a2 = f1² − f0·f2 */
    fp4_sqr(&a2, &f->c1);
    fp4_mul(&t, &f->c0, &f->c2);
    fp4_sub(&a2, &a2, &t);

    fp4_mul(&f->c0, &f->c0, &a0);
    fp4_mul(&f->c1, &f->c1, &a2);
    fp4_mul(&f->c2, &f->c2, &a1);
    fp4_add(&t, &f->c1, &f->c2);
    fp4_mul_s(&t, &t);
    fp4_add(&t, &t, &f->c0);
    fp4_inv(&t, &t);

    fp4_mul(&f->c0, &a0, &t);
    fp4_mul(&f->c1, &a1, &t);
    fp4_mul(&f->c2, &a2, &t);
    fp_wait();
}

/* z becomes −z, so the odd powers change sign. */
void fp12_conjugate(fp12 *f) {
    fp2_neg(&f->c1.c0, &f->c1.c0);
    fp2_neg(&f->c0.c1, &f->c0.c1);
    fp2_neg(&f->c2.c1, &f->c2.c1);
}

void frobenius_of_coefficient(fp2 *c, unsigned power) {
    fp2_conjugate(c);
    fp2_mul_constant(c, c, &FROBENIUS[power - 1]);
}

void fp12_frobenius(fp12 *f) {
    fp2_conjugate(&f->c0.c0);
    frobenius_of_coefficient(&f->c1.c0, 1);
    frobenius_of_coefficient(&f->c2.c0, 2);
    frobenius_of_coefficient(&f->c0.c1, 3);
    frobenius_of_coefficient(&f->c1.c1, 4);
    frobenius_of_coefficient(&f->c2.c1, 5);
}
