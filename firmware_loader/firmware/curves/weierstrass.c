#define FIELD fp
#define GROUP ec
#define A CURVE_A
#define B CURVE_B
#define FOUR_B CURVE_FOUR_B
#define MULTIPLY ec_mul

#include "curves/weierstrass_ladder.h"
