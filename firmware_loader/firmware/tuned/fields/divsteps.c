/* Inversion by Bernstein and Yang's division steps, in a fixed number of batches.
 *
 * From (f, g) = (p, a), the steps reach (±1, 0) while d·a ≡ c·f and e·a ≡ c·g (mod p) hold for the
 * starting value c of e. Limbs have 14 bits, so that MULS gives whole products: a row of a batch's
 * matrix sums to at most 2¹⁴ in magnitude, and every sum below stays within ±2³⁰. */
#include "constants.h"
#include "tuned/constants.h"
#include "tuned/layers/kernels.h"

#define LIMB_MASK ((1 << LIMB_BITS) - 1)

/* The top limb has the sign. A batch can add p to |d| and |e|, and the limbs leave room for that. */
typedef struct {
    int16_t limb[LIMBS];
} integer;

typedef struct {
    integer f, g, d, e;
} state;

/* The coefficients a and b of a row of the matrix, as a + b·2¹⁶. The steps are linear in both. */
typedef word row;

typedef struct {
    row f, g;
} matrix;

/* Runs a batch on the lowest limbs, and returns the new δ − ½. If g is odd and δ > 0, a step takes
 * (δ, f, g) to (1 − δ, g, (g − f)/2), and otherwise to (1 + δ, f, (g + (g mod 2)·f)/2). */
static word batch(matrix *m, word delta, word f, word g) {
    row f_row = 1, g_row = 1 << 16;
    for (unsigned step = 0; step < LIMB_BITS; step++) {
        mask odd = mask_of(g & 1), swap = odd & ~mask_of(delta >> 31);
        word f_term = ((f ^ swap) - swap) & odd, row_term = ((f_row ^ swap) - swap) & odd;
        g += f_term;
        f += g & swap;
        g >>= 1;
        g_row += row_term;
        f_row += g_row & swap;
        f_row <<= 1;
        delta = (delta ^ swap) + 1;
    }
    m->f = f_row;
    m->g = g_row;
    return delta;
}

/* r = (a·x + b·y + q·p)/2¹⁴, where q makes the division exact. For f and g it is zero. */
static void combine(integer *r, const integer *x, const integer *y, row coefficients) {
    int32_t a = (int16_t)coefficients, b = (int32_t)(coefficients - a) >> 16;
    int32_t sum = a * x->limb[0] + b * y->limb[0];
    int32_t q = (word)sum * MODULUS[FP_WORDS] & LIMB_MASK;
    sum = (sum + q * MODULUS_LIMBS[0]) >> LIMB_BITS;
    for (unsigned i = 1; i < LIMBS; i++) {
        sum += a * x->limb[i] + b * y->limb[i] + q * MODULUS_LIMBS[i];
        r->limb[i - 1] = sum & LIMB_MASK;
        sum >>= LIMB_BITS;
    }
    r->limb[LIMBS - 1] = sum;
}

static void to_limbs(integer *r, const word *a) {
    for (unsigned i = 0; i < LIMBS; i++) {
        unsigned index = i * LIMB_BITS / 32, shift = i * LIMB_BITS % 32;
        word bits = index < FP_WORDS ? a[index] >> shift : 0;
        if (shift && index + 1 < FP_WORDS) bits |= a[index + 1] << (32 - shift);
        r->limb[i] = bits & LIMB_MASK;
    }
}

static void to_wide(fp_wide *r, const integer *a) {
    int32_t rest = 0;
    clear(r);
    for (unsigned i = 0; i * LIMB_BITS < 32 * WORDS_IN(r); i++) {
        unsigned index = i * LIMB_BITS / 32, shift = i * LIMB_BITS % 32;
        if (i < LIMBS) rest = a->limb[i];
        word bits = rest & LIMB_MASK;
        r->w[index] |= bits << shift;
        if (shift && index + 1 < WORDS_IN(r)) r->w[index + 1] |= bits >> (32 - shift);
        rest >>= LIMB_BITS;
    }
}

/* With c = R³, the reduction of d is the inverse in Montgomery form. For a = 0, d stays zero. */
void fp_inv(fp *r, const fp *a) {
    state states[2], *now = &states[0];
    to_limbs(&now->f, MODULUS);
    to_limbs(&now->g, a->w);
    to_limbs(&now->e, RADIX_CUBED);
    clear(r);
    to_limbs(&now->d, r->w);

    word delta = 0;
    for (unsigned i = 1; i <= DIVSTEP_BATCHES; i++) {
        matrix m;
        state *next = &states[i % 2];
        delta = batch(&m, delta, now->f.limb[0], now->g.limb[0]);
        combine(&next->f, &now->f, &now->g, m.f);
        combine(&next->g, &now->f, &now->g, m.g);
        combine(&next->d, &now->d, &now->e, m.f);
        combine(&next->e, &now->d, &now->e, m.g);
        now = next;
    }

    fp_wide d;
    fp negated;
    to_wide(&d, &now->d);
    fp_reduce(r, &d);
    fp_neg(&negated, r);
    copy_if(r, &negated, mask_of((word)now->f.limb[LIMBS - 1] >> 31));
}
