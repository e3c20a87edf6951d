/* Start-up code and a vector table for board.ld. With NEWLIB it opens the semihosting console. */
#include <stdint.h>

extern uint32_t data_load[], data_start[], data_end[], bss_start[], bss_end[], stack_top[];
int main(void);
void initialise_monitor_handles(void), exit(int);
__attribute__((weak)) void SVC_Handler(void), PendSV_Handler(void), SysTick_Handler(void),
    IRQ3_Handler(void);

void _fini(void) {}

int Reset_Handler(void) {
    volatile uint32_t *to = data_start;
    for (uint32_t *from = data_load; to < data_end;) *to++ = *from++;
    for (to = bss_start; to < bss_end;) *to++ = 0;
#ifdef NEWLIB
    initialise_monitor_handles();
    exit(main());
#endif
    return main();
}

__attribute__((section(".isr_vector"), used)) static void *const vectors[48] = {
    stack_top, Reset_Handler, [11] = SVC_Handler, [14] = PendSV_Handler, SysTick_Handler,
    [19] = IRQ3_Handler};
