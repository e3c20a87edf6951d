/* Scalar multiplication in a group of prime order n on y² = x³ + ax + b: the x-only co-Z Montgomery
 * ladder of Hutter, Joye and Sierra, with a random Z and four point checks.
 *
 * Beyond what generic.h needs, the including file defines the constants B and FOUR_B, also A
 * unless a = 0, and MULTIPLY as the function's name. */
#include "curves/weierstrass_equation.h"

/* The x-coordinates x0/z and x1/z of m·P and (m + 1)·P. */
typedef struct {
    element x0, x1, z;
} ladder;

/* Starts at m = 1, where x(2P) = ((x² − a)² − 8bx)/4y². Returns the check of the blinded P. */
static mask ladder_start(ladder *s, const point *p) {
    element factor, t;
    sqr(&s->x1, &p->x);
#ifdef A
    copy(&t, &A);
    sub(&s->x1, &s->x1, &t);
#endif
    sqr(&s->x1, &s->x1);
    mul_constant(&t, &p->x, &FOUR_B);
    sub(&s->x1, &s->x1, &t);
    sub(&s->x1, &s->x1, &t);
    add(&s->z, &p->y, &p->y);
    sqr(&s->z, &s->z);

    blinding(&factor);
    mul(&s->x1, &s->x1, &factor);
    mul(&s->z, &s->z, &factor);
    mul(&s->x0, &p->x, &s->z);
    if (!CHECK_POINTS) {
        fp_wait();
        return mask_of(1);
    }
    mul(&t, &p->y, &s->z);
    return satisfies_equation(&s->x0, &t, &s->z);
}

/* Doubles point 0 and adds it to point 1, given the x of their difference. With a = 0 this takes
 * 10 products, 5 squares and 11 additions. With u = (x1 − x0)² and v = 4·x0·(x0² + az²) + 4bz³:
 *
 *   x1 ← v·(2·(x1 + x0)(x1·x0 + az²) + 4bz³ − x·z·u)
 *   x0 ← u·((x0² − az²)² − 8bz³·x0)
 *   z  ← u·v·z
 */
static void ladder_step(ladder *s, const element *x) {
    element *x0 = &s->x0, *x1 = &s->x1, *z = &s->z;
    element u, v, four_bz3, t;
    sqr(&t, z);
#ifdef A
    element az2;
    mul_constant(&az2, &t, &A);
#endif
    mul(&t, &t, z);
    mul_constant(&four_bz3, &t, &FOUR_B);
    sub(&u, x1, x0);
    sqr(&u, &u);
    add(&t, x1, x0);
    sqr(&v, x0);

    sqr(x1, x1);
    sub(x1, x1, &u);
#ifdef A
    add(x1, x1, &az2);
    add(&v, &v, &az2);
#endif
    add(x1, x1, &v); /* 2·(x1·x0 + az²) */
    mul(x1, x1, &t);
    add(x1, x1, &four_bz3);
    mul(z, z, &u);
    mul(&t, z, x);
    sub(x1, x1, &t);

#ifdef A
    sub(&t, &v, &az2);
    sub(&t, &t, &az2);
    sqr(&t, &t);
#else
    sqr(&t, &v);
#endif
    mul(&v, &v, x0);
    add(&v, &v, &v);
    add(&v, &v, &v);
    add(&v, &v, &four_bz3);
    mul(x0, x0, &four_bz3);
    add(x0, x0, x0);
    sub(x0, &t, x0);

    mul(x0, x0, &u);
    mul(x1, x1, &v);
    mul(z, z, &v);
    fp_wait();
}

/* Sets r to ±(point 0) and returns the check of its projective form. With w = x·z:
 * y0 = (2bz³ + (az² + w·x0)(w + x0) − x1·(w − x0)²)/(2y·z³). */
static mask ladder_finish(point *r, const ladder *s, const point *p, mask negated) {
    projective q;
    element *w = &r->x, *t = &r->y;
    mul(w, &p->x, &s->z);
    sqr(&q.z, &s->z);
    mul(&q.y, w, &s->x0);
#ifdef A
    mul_constant(t, &q.z, &A);
    add(&q.y, &q.y, t);
#endif
    add(t, w, &s->x0);
    mul(&q.y, &q.y, t);
    sub(t, w, &s->x0);
    sqr(t, t);
    mul(t, t, &s->x1);
    sub(&q.y, &q.y, t);
    mul(t, &q.z, &s->z);
    mul_constant(t, t, &B);
    add(t, t, t);
    add(&q.y, &q.y, t);
    neg(t, &q.y);
    copy_if(&q.y, t, negated);

    add(t, &p->y, &p->y);
    mul(t, t, &q.z);
    mul(&q.x, t, &s->x0);
    mul(&q.z, t, &s->z);

    mask passed = check_projective(&q);
    to_affine(r, &q);
    fp_wait();
    return passed;
}

status MULTIPLY(point *r, const point *p, const scalar *k) {
    /* The secret never meets a point that is off the curve. */
    if (!check_affine(p)) return release(r, 0, 0);

    ladder_scalar m;
    ladder s;
    scalar_for_ladder(&m, k);
    mask passed = ladder_start(&s, p), swapped = 0;
    for (unsigned i = LADDER_BITS - 1; i--;) {
        mask bit = mask_of(bit_at(m.digits.w, i));
        swap_if(&s.x0, &s.x1, swapped ^ bit);
        swapped = bit;
        ladder_step(&s, &p->x);
    }
    swap_if(&s.x0, &s.x1, swapped);
    passed &= ladder_finish(r, &s, p, m.negated);

    /* Where the result is infinity the ladder has run on meaningless values, in the same time. */
    mask infinity = p->infinity | m.zero;
    return release(r, infinity, passed | infinity);
}
