/* Names for code that is written once and included for several groups. The including file defines
 * FIELD (fp or fp2) and GROUP (the prefix of its point type and functions). */
#pragma once

#include "constants.h"
#include "curves/points.h"
#include "curves/projective.h"

typedef PREFIXED(GROUP, point) point;

/* Whether (x : y : z) satisfies the equation, which each form of curve defines. */
static mask satisfies_equation(const element *x, const element *y, const element *z);

static mask check_projective(const projective *p) {
    return CHECK_POINTS ? satisfies_equation(&p->x, &p->y, &p->z) : mask_of(1);
}

static mask check_affine(const point *p) {
    if (!CHECK_POINTS) return mask_of(1);
    element z;
    one(&z);
    return satisfies_equation(&p->x, &p->y, &z) | p->infinity;
}

static void to_affine(point *r, projective *p) {
    inv(&p->z, &p->z);
    mul(&r->x, &p->x, &p->z);
    mul(&r->y, &p->y, &p->z);
}

/* Gives a result its final form, checks it, and withholds it unless every check has passed. */
static status release(point *r, mask infinity, mask passed) {
    clear_if(r, infinity);
    r->infinity = infinity;
    passed &= check_affine(r);
    clear_if(r, ~passed);
    return status_of(passed);
}
