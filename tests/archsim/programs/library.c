/* What test programs ask of a C library and of the compiler's helpers. */
#include <assert.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

volatile int dividend = -1000, divisor = 7;
volatile uint64_t wide = 0x123456789abcdef;
volatile double real = 1.5;
static char text[16];

__attribute__((constructor)) static void prepare(void) { memcpy(text, "pairings!", divisor); }

int main(void) {
    assert(strlen(text) == 7 && !strcmp(text, "pairing"));
    printf("%s|%6d|%-4d|%04x|%c%%\n", text, dividend / divisor, dividend % divisor, 255, 'k');
    printf("%08" PRIx32 " %" PRIu32 " %d\n", (uint32_t)(wide * wide >> 32),
           (uint32_t)(wide / 1000000007), (int)(real * real * 100));
    return 3;
}
