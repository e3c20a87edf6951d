/* The generated assembly behind the software layers. `p` points to MODULUS; R = 2^(32·FP_WORDS). */
#pragma once

#include "fields/fp.h"

/* An unreduced product. */
typedef struct {
    word w[2 * FP_WORDS];
} wide;

void modular_add(fp *r, const fp *a, const fp *b, const word *p);
void modular_sub(fp *r, const fp *a, const fp *b, const word *p);

#ifdef LAYER_HAS_INTRINSICS /* The hardware holds the modulus. */
#define modular_add(r, a, b, p) fp_add(r, a, b)
#define modular_sub(r, a, b, p) fp_sub(r, a, b)
#endif

/* With FUSED_PRODUCT: r = a·b/R mod p. */
void montgomery_mul(fp *r, const fp *a, const fp *b, const word *p);

/* Without it: r = a·b, and r = a/R mod p for a < p·R. */
void wide_mul(wide *r, const fp *a, const fp *b);
void montgomery_reduce(fp *r, const wide *a, const word *p);

/* For lazy reduction: a + b and a − b that must not overflow, and a − b mod p·R. */
void unreduced_add(fp *r, const fp *a, const fp *b);
void wide_sub(wide *r, const wide *a, const wide *b);
void wide_modular_sub(wide *r, const wide *a, const wide *b, const word *p);
