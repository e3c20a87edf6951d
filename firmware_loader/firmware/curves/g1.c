#define FIELD fp
#define GROUP g1
#define B CURVE_B
#define FOUR_B CURVE_FOUR_B
#define MULTIPLY g1_mul
#define ADD g1_add

#include "curves/weierstrass_addition.h"
#include "curves/weierstrass_ladder.h"
