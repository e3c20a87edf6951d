"""The modular arithmetic of Kammler et al.'s ASIP as software sees it.

Registers hold the addresses of operands, which are word-aligned and little-endian:

    modld  Rn, Rm        the modulus M is the Rm words at Rn; operands get that length, l bits
    modadd Rd, Rn, Rm    [Rd] = [Rn] + [Rm] mod M
    modsub Rd, Rn, Rm    [Rd] = [Rn] − [Rm] mod M
    modmul Rd, Rn, Rm    [Rd] = [Rn] · [Rm] / 2^l mod M

M must be odd, and operands below it. A result may overwrite an operand. No register or flag
changes. The paper gives no encodings: ours lie in the coprocessor space, which ARMv6-M leaves free.
"""

MAX_WORDS = 8

MODADD, MODSUB, MODMUL, MODLD = "modadd", "modsub", "modmul", "modld"

ENCODINGS = {
    MODADD: "1110 1110 0000 0nnn 0ddd 0000 0000 0mmm",
    MODSUB: "1110 1110 0001 0nnn 0ddd 0000 0000 0mmm",
    MODMUL: "1110 1110 0010 0nnn 0ddd 0000 0000 0mmm",
    MODLD: "1110 1110 0011 0nnn 0000 0000 0000 0mmm",
}
