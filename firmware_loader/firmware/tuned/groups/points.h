/* Scalar multiplication on y² = x³ + b, with a random Z and four point checks. The group law is
 * complete, as the curve and its twist have odd order, so no scalar and no point is a special case.
 *
 * The including file defines FIELD, GROUP, the constants B and LATTICE, MULTIPLY as the function's
 * name, and `endomorphism`. */
#include "curves/weierstrass_equation.h"
#include "tuned/groups/doubling.h"

typedef projective member;

static void negate_if(projective *p, mask when) {
    element minus_y;
    neg(&minus_y, &p->y);
    copy_if(&p->y, &minus_y, when);
}

static void double_member(projective *p) {
    doubling_terms t;
    start_doubling(&t, p);
    mul(&p->x, &p->x, &p->y);
    add(&p->x, &p->x, &p->x);
    finish_doubling(p, &t);
    fp_wait();
}

/* r = (a0 + a1)(b0 + b1) − a0·b0 − a1·b1, given the last two. */
INLINE void cross_term(element *r, const element *a0, const element *a1, const element *b0,
                       const element *b1, const element *a0_b0, const element *a1_b1) {
    element sum;
    add(&sum, a0, a1);
    add(r, b0, b1);
    mul(r, r, &sum);
    sub(r, r, a0_b0);
    sub(r, r, a1_b1);
}

/* Renes, Costello and Batina's addition. Each coordinate is within ±4p² before its reduction. */
static void add_member(projective *p, const projective *q) {
    element xx, yy, zz, xy, yz, xz, plus, minus;
    wide left, right;
    mul(&xx, &p->x, &q->x);
    mul(&yy, &p->y, &q->y);
    mul(&zz, &p->z, &q->z);
    cross_term(&xy, &p->x, &p->y, &q->x, &q->y, &xx, &yy);
    cross_term(&yz, &p->y, &p->z, &q->y, &q->z, &yy, &zz);
    cross_term(&xz, &p->x, &p->z, &q->x, &q->z, &xx, &zz);

    element *three_b_xz = &zz, *three_xx = &xz;
    times_3b(&minus, &zz);
    add(&plus, &yy, &minus);
    sub(&minus, &yy, &minus);
    times_3b(three_b_xz, &xz);
    triple(three_xx, &xx);

    mul_wide(&left, &xy, &minus);
    mul_wide(&right, &yz, three_b_xz);
    reduce_difference(&p->x, &left, &right);
    mul_wide(&left, &plus, &minus);
    mul_wide(&right, three_xx, three_b_xz);
    reduce_sum(&p->y, &left, &right);
    mul_wide(&left, &yz, &plus);
    mul_wide(&right, &xy, three_xx);
    reduce_sum(&p->z, &left, &right);
    fp_wait();
}

static void endomorphism(projective *p);

#include "tuned/groups/table.h"

/* Infinity becomes (0 : y : 0). */
static void to_projective(projective *r, const point *p) {
    blinding(&r->z);
    mul(&r->x, &p->x, &r->z);
    mul(&r->y, &p->y, &r->z);
    copy_if(&r->y, &r->z, p->infinity);
    clear_if(&r->x, p->infinity);
    clear_if(&r->z, p->infinity);
}

status MULTIPLY(point *r, const point *p, const scalar *k) {
    /* The secret never meets a point that is off the curve. */
    if (!check_affine(p)) return release(r, 0, 0);

    projective q;
    to_projective(&q, p);
    mask passed = check_projective(&q);
    multiply(&q, k);
    /* (0 : 0 : 0) satisfies the equation. It is what a fault that clears the state leaves. */
    passed &= check_projective(&q) & ~is_zero(&q.y);
    mask infinity = is_zero(&q.z);
    to_affine(r, &q);
    return release(r, infinity, passed);
}
