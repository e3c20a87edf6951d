/* What this profile adds to fields/fp12.h, whose products it also defines. */
#pragma once

#include "fields/fp12.h"

/* f ← f^(2^count), in the cyclotomic subgroup. */
void fp12_cyclotomic_sqr_times(fp12 *f, unsigned count);

/* fp4_sqr with lazy reduction. r must not be a. */
void fp4_lazy_sqr(fp4 *r, const fp4 *a);
