#include "fields/fp4.h"

void fp4_add(fp4 *r, const fp4 *a, const fp4 *b) {
    fp2_add(&r->c0, &a->c0, &b->c0);
    fp2_add(&r->c1, &a->c1, &b->c1);
}

void fp4_sub(fp4 *r, const fp4 *a, const fp4 *b) {
    fp2_sub(&r->c0, &a->c0, &b->c0);
    fp2_sub(&r->c1, &a->c1, &b->c1);
}

void fp4_conjugate(fp4 *a) { fp2_neg(&a->c1, &a->c1); }

/* Karatsuba: three Fp2 products. */
void fp4_mul(fp4 *r, const fp4 *a, const fp4 *b) {
    fp2 cross, t;
    fp2_add(&cross, &a->c0, &a->c1);
    fp2_add(&t, &b->c0, &b->c1);
    fp2_mul(&cross, &cross, &t);
    fp2_mul(&t, &a->c1, &b->c1);
    fp2_mul(&r->c0, &a->c0, &b->c0);
    fp2_sub(&cross, &cross, &r->c0);
    fp2_sub(&r->c1, &cross, &t);
    fp2_mul_xi(&t, &t);
    fp2_add(&r->c0, &r->c0, &t);
    fp_wait();
}

void fp4_mul_fp2(fp4 *r, const fp4 *a, const fp2 *b) {
    fp2_mul(&r->c0, &a->c0, b);
    fp2_mul(&r->c1, &a->c1, b);
}

void fp4_mul_s(fp4 *r, const fp4 *a) {
    fp2 xi_a1;
    fp2_mul_xi(&xi_a1, &a->c1);
    copy(&r->c1, &a->c0);
    copy(&r->c0, &xi_a1);
}

/* Complex squaring, two Fp2 products: a0² + ξ·a1² = (a0 + a1)(a0 + ξ·a1) − a0·a1 − ξ·a0·a1. */
void fp4_sqr(fp4 *r, const fp4 *a) {
    fp2 a0_a1, t;
    fp2_mul(&a0_a1, &a->c0, &a->c1);
    fp2_mul_xi(&t, &a->c1);
    fp2_add(&t, &t, &a->c0);
    fp2_add(&r->c0, &a->c0, &a->c1);
    fp2_mul(&r->c0, &r->c0, &t);
    fp2_sub(&r->c0, &r->c0, &a0_a1);
    fp2_mul_xi(&t, &a0_a1);
    fp2_sub(&r->c0, &r->c0, &t);
    fp2_add(&r->c1, &a0_a1, &a0_a1);
    fp_wait();
}

/* The conjugate over the norm a0² − ξ·a1². */
void fp4_inv(fp4 *r, const fp4 *a) {
    fp2 norm, t;
    fp2_sqr(&norm, &a->c0);
    fp2_sqr(&t, &a->c1);
    fp2_mul_xi(&t, &t);
    fp2_sub(&norm, &norm, &t);
    fp2_inv(&norm, &norm);
    fp4_mul_fp2(r, a, &norm);
    fp4_conjugate(r);
    fp_wait();
}
