/* The check of y² = x³ + ax + b. The including file defines B, and A unless a = 0. */
#include "curves/generic.h"

/* z·(y² − z·(ax + bz)) = x³ */
static mask satisfies_equation(const element *x, const element *y, const element *z) {
    element left, t;
    mul_constant(&t, z, &B);
#ifdef A
    mul_constant(&left, x, &A);
    add(&t, &t, &left);
#endif
    mul(&t, &t, z);
    sqr(&left, y);
    sub(&left, &left, &t);
    mul(&left, &left, z);
    sqr(&t, x);
    mul(&t, &t, x);
    sub(&left, &left, &t);
    return is_zero(&left);
}
