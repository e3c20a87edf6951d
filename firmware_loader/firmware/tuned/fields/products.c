/* The products of Fp12, with one reduction for each coefficient. Bounds are in units of p². */
#include "tuned/fields/products.h"

#include "tuned/fields/wide.h"

typedef struct {
    fp2_wide c0, c1;
} fp4_wide;

/* ξ·b = XI_REAL·b − b1 + b0·i */
void fp2_wide_add_xi(fp2_wide *r, const fp2_wide *a, const fp2_wide *b) {
#if XI_REAL == 1
    fp2_wide_add(r, a, b);
#else
    _Static_assert(XI_REAL == 9, "ξ must be 1 + i or 9 + i");
    fp2_wide multiple;
    fp2_wide_add(&multiple, b, b);
    fp2_wide_add(&multiple, &multiple, &multiple);
    fp2_wide_add(&multiple, &multiple, &multiple);
    fp2_wide_add(&multiple, &multiple, b);
    fp2_wide_add(r, a, &multiple);
#endif
    fp_wide_sub(&r->c0, &r->c0, &b->c1);
    fp_wide_add(&r->c1, &r->c1, &b->c0); /* Once this has started, no local is in use. */
}

INLINE void fp4_wide_add(fp4_wide *r, const fp4_wide *a) {
    fp2_wide_add(&r->c0, &r->c0, &a->c0);
    fp2_wide_add(&r->c1, &r->c1, &a->c1);
}

INLINE void fp4_wide_sub(fp4_wide *r, const fp4_wide *a) {
    fp2_wide_sub(&r->c0, &r->c0, &a->c0);
    fp2_wide_sub(&r->c1, &r->c1, &a->c1);
}

INLINE void fp4_reduce_sum(fp4 *r, const fp4_wide *a, const fp4_wide *b) {
    fp2_reduce_sum(&r->c0, &a->c0, &b->c0);
    fp2_reduce_sum(&r->c1, &a->c1, &b->c1);
}

INLINE void fp4_reduce_difference(fp4 *r, const fp4_wide *a, const fp4_wide *b) {
    fp2_reduce_difference(&r->c0, &a->c0, &b->c0);
    fp2_reduce_difference(&r->c1, &a->c1, &b->c1);
}

/* r = a + s·b */
INLINE void fp4_reduce_sum_s(fp4 *r, const fp4_wide *a, const fp4_wide *b) {
    fp2_reduce_sum_xi(&r->c0, &a->c0, &b->c1);
    fp2_reduce_sum(&r->c1, &a->c1, &b->c0);
}

/* r = a·(b0 + b1·s), within ±22 and ±4. */
static void fp4_mul_wide(fp4_wide *r, const fp4 *a, const fp2 *b0, const fp2 *b1) {
    fp2 a_sum, b_sum;
    fp2_wide high;
    fp2_add_unreduced(&a_sum, &a->c0, &a->c1);
    fp2_add_unreduced(&b_sum, b0, b1);
    fp2_mul_wide(&r->c1, &a_sum, &b_sum);
    fp2_mul_wide(&r->c0, &a->c0, b0);
    fp2_mul_wide(&high, &a->c1, b1);
    fp2_wide_sub(&r->c1, &r->c1, &r->c0);
    fp2_wide_sub(&r->c1, &r->c1, &high);
    fp2_wide_add_xi(&r->c0, &r->c0, &high);
    fp_wait();
}

/* Within ±2. */
INLINE void fp4_mul_fp2_wide(fp4_wide *r, const fp4 *a, const fp2 *b) {
    fp2_mul_wide(&r->c0, &a->c0, b);
    fp2_mul_wide(&r->c1, &a->c1, b);
}

/* Three Fp2 squares, which leave a² = (r0 + ξ·high) + (r1 − high)·s. */
INLINE void fp4_sqr_terms(fp4_wide *r, fp2_wide *high, fp2 *sum, const fp4 *a) {
    fp2_add_unreduced(sum, &a->c0, &a->c1);
    fp2_sqr_wide(&r->c1, sum);
    fp2_sqr_wide(&r->c0, &a->c0);
    fp2_sqr_wide(high, &a->c1);
    fp2_wide_sub(&r->c1, &r->c1, &r->c0);
}

/* Within ±44 and ±16. */
static void fp4_sqr_wide(fp4_wide *r, const fp4 *a) {
    fp2 sum;
    fp2_wide high;
    fp4_sqr_terms(r, &high, &sum, a);
    fp2_wide_add_xi(&r->c0, &r->c0, &high);
    fp2_wide_sub(&r->c1, &r->c1, &high);
    fp_wait();
}

void fp4_lazy_sqr(fp4 *r, const fp4 *a) {
    fp4_wide terms;
    fp2_wide high;
    fp4_sqr_terms(&terms, &high, &r->c0, a);
    fp2_reduce_sum_xi(&r->c0, &terms.c0, &high);
    fp2_reduce_difference(&r->c1, &terms.c1, &high);
    fp_wait();
}

/* Karatsuba: 54 products and 12 reductions in Fp, within ±142. */
void fp12_mul(fp12 *f, const fp12 *g) {
    fp4_wide v0, v1, v2, t;
    fp4 sum;
    fp4_mul_wide(&v0, &f->c0, &g->c0.c0, &g->c0.c1);
    fp4_mul_wide(&v1, &f->c1, &g->c1.c0, &g->c1.c1);
    fp4_mul_wide(&v2, &f->c2, &g->c2.c0, &g->c2.c1);
    fp4_add(&sum, &f->c1, &f->c2);
    fp4_add(&f->c1, &f->c0, &f->c1);
    fp4_add(&f->c2, &f->c0, &f->c2);

    /* c0 = v0 + s·((f1 + f2)(g1 + g2) − v1 − v2) */
    fp4_add(&f->c0, &g->c1, &g->c2);
    fp4_mul_wide(&t, &sum, &f->c0.c0, &f->c0.c1);
    fp4_wide_sub(&t, &v1);
    fp4_wide_sub(&t, &v2);
    fp4_reduce_sum_s(&f->c0, &v0, &t);

    /* c1 = (f0 + f1)(g0 + g1) − v0 − v1 + s·v2 */
    fp4_add(&sum, &g->c0, &g->c1);
    fp4_mul_wide(&t, &f->c1, &sum.c0, &sum.c1);
    fp4_wide_sub(&t, &v0);
    fp4_wide_sub(&t, &v1);
    fp4_reduce_sum_s(&f->c1, &t, &v2);

    /* c2 = (f0 + f2)(g0 + g2) − v0 − v2 + v1 */
    fp4_add(&sum, &g->c0, &g->c2);
    fp4_mul_wide(&t, &f->c2, &sum.c0, &sum.c1);
    fp4_wide_sub(&t, &v0);
    fp4_wide_sub(&t, &v2);
    fp4_reduce_sum(&f->c2, &t, &v1);
    fp_wait();
}

/* 39 products and 12 reductions, within ±46. */
void fp12_mul_sparse(fp12 *f, const fp12_sparse *g) {
    fp4_wide v0, v1, t;
    fp2 sum;
    fp4_mul_wide(&v0, &f->c0, &g->c0.c0, &g->c0.c1);
    fp4_mul_fp2_wide(&v1, &f->c1, &g->c1);

    /* c1 = (f0 + f1)(g0 + g1) − v0 − v1 */
    fp2_add(&sum, &g->c0.c0, &g->c1);
    fp4_add(&f->c1, &f->c0, &f->c1);
    fp4_mul_wide(&t, &f->c1, &sum, &g->c0.c1);
    fp4_wide_sub(&t, &v0);
    fp4_reduce_difference(&f->c1, &t, &v1);

    /* c0 = v0 + s·f2·g1 */
    fp4_mul_fp2_wide(&t, &f->c2, &g->c1);
    fp4_reduce_sum_s(&f->c0, &v0, &t);

    /* c2 = f2·g0 + v1 */
    fp4_mul_wide(&t, &f->c2, &g->c0.c0, &g->c0.c1);
    fp4_reduce_sum(&f->c2, &t, &v1);
    fp_wait();
}

/* Chung and Hasan's SQR2: 36 products and 12 reductions, within ±182. */
void fp12_sqr(fp12 *f) {
    fp4_wide product, square, c2;
    fp4 two_f1;
    fp4_add(&two_f1, &f->c1, &f->c1);

    /* c2 = (f0 − f1 + f2)² + 2·f0·f1 − f2² + 2·f1·f2 − f0² */
    fp4_sub(&f->c1, &f->c0, &f->c1);
    fp4_add(&f->c1, &f->c1, &f->c2);
    fp4_sqr_wide(&c2, &f->c1);

    /* c1 = 2·f0·f1 + s·f2² */
    fp4_mul_wide(&product, &f->c0, &two_f1.c0, &two_f1.c1);
    fp4_sqr_wide(&square, &f->c2);
    fp4_reduce_sum_s(&f->c1, &product, &square);
    fp4_wide_add(&c2, &product);
    fp4_wide_sub(&c2, &square);

    /* c0 = f0² + 2s·f1·f2 */
    fp4_mul_wide(&product, &f->c2, &two_f1.c0, &two_f1.c1);
    fp4_sqr_wide(&square, &f->c0);
    fp4_reduce_sum_s(&f->c0, &square, &product);
    fp4_wide_add(&c2, &product);
    fp4_reduce_difference(&f->c2, &c2, &square);
    fp_wait();
}
