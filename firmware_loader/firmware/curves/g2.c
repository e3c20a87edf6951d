#define FIELD fp2
#define GROUP g2
#define B TWIST_B
#define FOUR_B TWIST_FOUR_B
#define MULTIPLY g2_mul
#define ADD g2_add

#include "curves/weierstrass_addition.h"
#include "curves/weierstrass_ladder.h"
