/* Each digit of the result comes from one thing that a loader can get wrong. */
volatile int initialised = 1;
volatile int zeroed[20000];
__attribute__((section(".kept"))) volatile int kept = 9;
__attribute__((section(".settings"), used)) const int never_loaded = 9;
int untyped(void);

__asm__(".pushsection .text.untyped, \"ax\"\n.global untyped\nuntyped:\n"
        "ldr r0, =4\nbx lr\n.ltorg\n.popsection");

__attribute__((section(".ramfunc"), noinline, used)) int in_ram(int x) { return x + 3; }

int main(void) {
    kept = 5;
    return initialised * 10000 + (zeroed[0] + zeroed[19999] + 2) * 1000 + in_ram(zeroed[1]) * 100 +
           untyped() * 10 + kept;
}
