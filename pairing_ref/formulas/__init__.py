"""The formulas of the tower and the pairing, each written once, on recording values.

They use only +, −, ×, `reduce` and `invert`. Reduction is lazy: below Fp12 a product stays
double-width until a formula calls `reduce`, and sums are never reduced for their own sake.
"""
