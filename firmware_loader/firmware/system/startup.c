/* Start-up code. There is no main: the simulator calls firmware_setup, then one operation. */
#include "fields/fp.h"
#include "system/random.h"

extern word bss_start[], bss_end[], stack_top[];

static void halt(void) {
    for (;;) __asm__ volatile("wfi");
}

void reset(void) {
    for (word *w = bss_start; w < bss_end; w++) *w = 0;
    halt();
}

__attribute__((section(".vectors"), used)) static const struct {
    word *stack;
    void (*reset)(void), (*nmi)(void), (*hard_fault)(void);
} vectors = {stack_top, reset, halt, halt};

void firmware_setup(const random_state *seed) {
    random_seed(seed);
    fp_setup();
}
