#pragma once
#include <stddef.h>

int putchar(int character);
int puts(const char *text);
/* Converts c, s, d, i, u, o, x, X and p, with the flags - and 0, a width and a length. */
__attribute__((format(printf, 1, 2))) int printf(const char *format, ...);
