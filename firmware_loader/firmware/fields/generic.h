/* Names for code that is written once and included for several fields. The including file defines
 * FIELD as the prefix of the field's type and functions. */
#pragma once

#define PASTE(prefix, name) prefix##_##name
#define PREFIXED(prefix, name) PASTE(prefix, name)

typedef FIELD element;

#define add PREFIXED(FIELD, add)
#define sub PREFIXED(FIELD, sub)
#define neg PREFIXED(FIELD, neg)
#define mul PREFIXED(FIELD, mul)
#define mul_constant PREFIXED(FIELD, mul_constant)
#define sqr PREFIXED(FIELD, sqr)
#define inv PREFIXED(FIELD, inv)
#define one PREFIXED(FIELD, one)
#define blinding PREFIXED(FIELD, blinding)
