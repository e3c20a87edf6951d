/* Fp4 = Fp2[s]/(s² − ξ). The rules of fp.h apply. */
#pragma once

#include "fields/fp2.h"

typedef struct {
    fp2 c0, c1;
} fp4;

void fp4_add(fp4 *r, const fp4 *a, const fp4 *b);
void fp4_sub(fp4 *r, const fp4 *a, const fp4 *b);
void fp4_conjugate(fp4 *a);
void fp4_mul(fp4 *r, const fp4 *a, const fp4 *b);
void fp4_mul_fp2(fp4 *r, const fp4 *a, const fp2 *b);
void fp4_mul_s(fp4 *r, const fp4 *a);
void fp4_sqr(fp4 *r, const fp4 *a);
void fp4_inv(fp4 *r, const fp4 *a);
