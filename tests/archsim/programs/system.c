/* A benchmark as people write them: timed by SysTick, with interrupts, SVC, sleep and a heap. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

#define REGISTER(address) (*(volatile uint32_t *)(address))
#define SYST_CSR REGISTER(0xE000E010)
#define SYST_RVR REGISTER(0xE000E014)
#define SYST_CVR REGISTER(0xE000E018)
#define NVIC_ISER REGISTER(0xE000E100)
#define NVIC_ISPR REGISTER(0xE000E200)
#define SCB_ICSR REGISTER(0xE000ED04)

static volatile unsigned ticks, order;

void SysTick_Handler(void) { ticks++; }
void PendSV_Handler(void) { order = order * 10 + 2; }
void IRQ3_Handler(void) { order = order * 10 + 3; }
void SVC_Handler(void) {
    SCB_ICSR = 1 << 28;
    order = order * 10 + 1;
}

__attribute__((noipa)) unsigned idle(void) { return 0; }

__attribute__((noipa)) unsigned work(void) {
    unsigned sum = 1;
    for (unsigned n = 1; n < 60; n++) sum += sum * 31 / n;
    return sum;
}

__attribute__((noipa)) unsigned timed(unsigned (*function)(void)) {
    unsigned before = SYST_CVR;
    function();
    return before - SYST_CVR;
}

char *remember(char value) {
    char *memory = malloc(2000);
    if (memory) memory[1000] = value;
    return memory;
}

int main(void) {
    SYST_RVR = 0xFFFFFF;
    SYST_CVR = 0;
    SYST_CSR = 5;
    unsigned overhead = timed(idle), cycles = timed(work) - overhead, quiet = work();

    __asm__ volatile("svc #0" ::: "memory");
    NVIC_ISER = NVIC_ISPR = 1 << 3;

    SYST_RVR = 96;
    SYST_CVR = 0;
    SYST_CSR = 7;
    unsigned interrupted = work();
    for (ticks = 0; ticks < 5;) __asm__ volatile("wfi");
    SYST_CSR = 0;

    printf("%u %u %d %u %d\n", cycles, order, quiet == interrupted, ticks, !fopen("board.c", "r"));
    return 0;
}
