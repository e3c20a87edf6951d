/* Scalar multiplication on y² = x³ + Ax² + x: Montgomery's ladder with a random Z, Okeya and
 * Sakurai's recovery of y, and three point checks. Points of small order are served too. */
#define FIELD fp
#define GROUP ec

#include "curves/generic.h"

typedef struct {
    fp x, z;
} x_point;

/* z·y² = x·(x·(x + Az) + z²) */
static mask satisfies_equation(const fp *x, const fp *y, const fp *z) {
    fp right, t;
    mul_constant(&right, z, &CURVE_A);
    add(&right, &right, x);
    mul(&right, &right, x);
    sqr(&t, z);
    add(&right, &right, &t);
    mul(&right, &right, x);
    sqr(&t, y);
    mul(&t, &t, z);
    sub(&t, &t, &right);
    return is_zero(&t);
}

/* (p, q) ← (2p, p + q), given the x of q − p and a24 = (A − 2)/4, in 6 products, 4 squares and
 * 8 additions. */
static void ladder_step(x_point *p, x_point *q, const fp *x, const fp *a24) {
    fp sum, t;
    add(&sum, &p->x, &p->z);
    sub(&p->z, &p->x, &p->z);
    add(&t, &q->x, &q->z);
    sub(&q->z, &q->x, &q->z);
    mul(&t, &t, &p->z);
    mul(&q->z, &q->z, &sum);
    add(&q->x, &q->z, &t);
    sub(&q->z, &q->z, &t);
    sqr(&q->x, &q->x);
    sqr(&q->z, &q->z);
    mul(&q->z, &q->z, x);

    sqr(&sum, &sum);
    sqr(&p->z, &p->z);
    mul(&p->x, &sum, &p->z);
    sub(&p->z, &sum, &p->z); /* 4xz */
    mul(&t, &p->z, a24);
    add(&t, &t, &sum);
    mul(&p->z, &p->z, &t);
    fp_wait();
}

/* q = k·p and next = q + p, for the point p with this x. */
static void ladder(x_point *q, x_point *next, const fp *x, const scalar *k) {
    fp a24;
    copy(&a24, &CURVE_A24);
    blinding(&q->x);
    clear(&q->z);
    blinding(&next->z);
    mul(&next->x, x, &next->z);
    mask swapped = 0;
    for (unsigned i = LADDER_BITS; i--;) {
        mask bit = mask_of(bit_at(k->w, i));
        swap_if(q, next, swapped ^ bit);
        swapped = bit;
        ladder_step(q, next, x, &a24);
    }
    swap_if(q, next, swapped);
}

/* Sets r to q, given next = q + p, and returns the check of its projective form. In affine terms:
 * y(q) = ((x(q)·x + 1)(x(q) + x + 2A) − 2A − (x(q) − x)²·x(next))/2y. */
static mask recover(point *r, const x_point *q, const x_point *next, const point *p) {
    projective full;
    fp *two_az = &r->x, *t = &r->y;
    mul_constant(two_az, &q->z, &CURVE_A);
    add(two_az, two_az, two_az);
    mul(&full.x, &p->x, &q->z);
    add(&full.y, &q->x, &full.x);
    add(&full.y, &full.y, two_az);
    mul(t, &p->x, &q->x);
    add(t, t, &q->z);
    mul(&full.y, &full.y, t);
    mul(t, two_az, &q->z);
    sub(&full.y, &full.y, t);
    mul(&full.y, &full.y, &next->z);
    sub(t, &q->x, &full.x);
    sqr(t, t);
    mul(t, t, &next->x);
    sub(&full.y, &full.y, t);

    add(t, &p->y, &p->y);
    mul(t, t, &q->z);
    mul(t, t, &next->z);
    mul(&full.x, t, &q->x);
    mul(&full.z, t, &q->z);

    mask passed = check_projective(&full);
    to_affine(r, &full);
    fp_wait();
    return passed;
}

/* (0 : 0) is no point: it is what a fault that clears the state leaves. */
static mask is_infinity(const x_point *q) { return is_zero(&q->z) & ~is_zero(&q->x); }

status ec_mul(point *r, const point *p, const scalar *k) {
    /* The secret never meets a point that is off the curve, such as one on its twist. */
    if (!check_affine(p)) return release(r, 0, 0);

    x_point q, next;
    ladder(&q, &next, &p->x, k);
    mask passed = recover(r, &q, &next, p);

    /* The recovery gives (0, 0) if q or next is infinity, or p has order 2. */
    mask order_two = is_zero(&p->y), odd = mask_of(k->w[0] & 1);
    mask infinity = p->infinity | (order_two & ~odd) | (~order_two & is_infinity(&q));
    mask minus_p = order_two | is_infinity(&next);
    neg(&next.z, &p->y);
    copy_if(&r->x, &p->x, minus_p);
    copy_if(&r->y, &next.z, minus_p);
    return release(r, infinity, passed);
}
