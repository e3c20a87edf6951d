/* A binary Miller loop in randomised homogeneous coordinates, on a D-type twist y² = x³ + b′. */
#include "constants.h"
#include "pairing/pairing.h"

typedef struct {
    fp2 x, y, z;
} twist_point;

/* The line at_y·y − at_x·x·z + constant·z³, in the memory of the sparse value it will become. */
typedef union {
    struct {
        fp2 at_y, constant, at_x;
    };
    fp12_sparse value;
} line;

static void triple(fp2 *r, const fp2 *a) {
    fp2 twice;
    fp2_add(&twice, a, a);
    fp2_add(r, &twice, a);
    fp_wait();
}

/* r = 2ab, from the squares of a and b. */
static void twice_product(fp2 *r, const fp2 *a, const fp2 *b, const fp2 *aa, const fp2 *bb) {
    fp2_add(r, a, b);
    fp2_sqr(r, r);
    fp2_sub(r, r, aa);
    fp2_sub(r, r, bb);
}

/* Doubles T and gives its tangent, after Costello, Lange and Naehrig. With d = 3b′z²:
 * 2T = (2xy·(y² − 3d) : (y² + 3d)² − 12d² : 8y³z). */
static void double_step(line *tangent, twist_point *t) {
    fp2 xx, yy, d, three_d;
    fp2_sqr(&xx, &t->x);
    fp2_sqr(&yy, &t->y);
    fp2_sqr(&d, &t->z);
    twice_product(&tangent->at_y, &t->y, &t->z, &yy, &d);
    fp2_mul_constant(&d, &d, &TWIST_B);
    triple(&d, &d);
    triple(&three_d, &d);
    triple(&tangent->at_x, &xx);
    fp2_sub(&tangent->constant, &yy, &d);

    twice_product(&t->x, &t->x, &t->y, &xx, &yy);
    fp2_sub(&t->y, &yy, &three_d);
    fp2_mul(&t->x, &t->x, &t->y);

    fp2_add(&t->y, &yy, &three_d);
    fp2_sqr(&t->y, &t->y);
    fp2_add(&d, &d, &d);
    fp2_sqr(&d, &d);
    triple(&d, &d);
    fp2_sub(&t->y, &t->y, &d);

    fp2_mul(&t->z, &yy, &tangent->at_y);
    fp2_add(&t->z, &t->z, &t->z);
    fp2_add(&t->z, &t->z, &t->z);
    fp_wait();
}

/* Adds Q to T and gives their chord. With g = x·run² and h = run³ + z·rise² − 2g:
 * T + Q = (run·h : rise·(g − h) − y·run³ : z·run³). */
static void add_step(line *chord, twist_point *t, const g2_point *q) {
    fp2 *rise = &chord->at_x, *run = &chord->at_y;
    fp2 run_cubed, g, h;
    fp2_mul(rise, &q->y, &t->z);
    fp2_sub(rise, &t->y, rise);
    fp2_mul(run, &q->x, &t->z);
    fp2_sub(run, &t->x, run);
    fp2_mul(&g, rise, &q->x);
    fp2_mul(&h, run, &q->y);
    fp2_sub(&chord->constant, &g, &h);

    fp2_sqr(&g, run);
    fp2_mul(&run_cubed, &g, run);
    fp2_mul(&g, &g, &t->x);
    fp2_sqr(&h, rise);
    fp2_mul(&h, &h, &t->z);
    fp2_add(&h, &h, &run_cubed);
    fp2_sub(&h, &h, &g);
    fp2_sub(&h, &h, &g);

    fp2_mul(&t->x, run, &h);
    fp2_sub(&g, &g, &h);
    fp2_mul(&g, &g, rise);
    fp2_mul(&t->y, &t->y, &run_cubed);
    fp2_sub(&t->y, &g, &t->y);
    fp2_mul(&t->z, &t->z, &run_cubed);
    fp_wait();
}

static void multiply_by_line(fp12 *f, line *l, const g1_point *p) {
    fp2_mul_fp(&l->at_y, &l->at_y, &p->y);
    fp2_mul_fp(&l->at_x, &l->at_x, &p->x);
    fp2_neg(&l->at_x, &l->at_x);
    fp12_mul_sparse(f, &l->value);
}

/* Q stands for (x·z², y·z³) on the curve over Fp12. */
void twist_frobenius(g2_point *q) {
    frobenius_of_coefficient(&q->x, 2);
    frobenius_of_coefficient(&q->y, 3);
}

void miller_loop(fp12 *f, const g1_point *p, const g2_point *q) {
    twist_point t;
    line l;
    fp2_blinding(&t.z);
    fp2_mul(&t.x, &q->x, &t.z);
    fp2_mul(&t.y, &q->y, &t.z);

    fp12_one(f);
    for (unsigned i = MILLER_LENGTH_BITS - 1; i--;) {
        fp12_sqr(f);
        double_step(&l, &t);
        multiply_by_line(f, &l, p);
        if (bit_at(MILLER_LENGTH, i)) {
            add_step(&l, &t, q);
            multiply_by_line(f, &l, p);
        }
    }
    if (U_IS_NEGATIVE) {
        /* After the final exponentiation, the conjugate is as good as the inverse. */
        fp12_conjugate(f);
        fp2_neg(&t.y, &t.y);
    }

    /* The chords through π(Q) and −π²(Q). */
    g2_point image;
    copy(&image, q);
    twist_frobenius(&image);
    add_step(&l, &t, &image);
    multiply_by_line(f, &l, p);
    twist_frobenius(&image);
    fp2_neg(&image.y, &image.y);
    add_step(&l, &t, &image);
    multiply_by_line(f, &l, p);

    mask trivial = p->infinity | q->infinity;
    clear_if(f, trivial);
    copy_if(&f->c0.c0.c0, &FP_ONE, trivial);
}
