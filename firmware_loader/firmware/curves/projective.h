/* Homogeneous coordinates over the FIELD that the including file defines. */
#pragma once

#include "fields/fp2.h"
#include "fields/generic.h"

typedef struct {
    element x, y, z;
} projective;
