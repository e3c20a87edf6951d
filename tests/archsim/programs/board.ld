/* A vendor-style script: flash away from 0, code copied to RAM, and sections that are not loaded. */
MEMORY {
    FLASH (rx) : ORIGIN = 0x08000000, LENGTH = 128K
    RAM (rwx) : ORIGIN = 0x20000000, LENGTH = 96K
}
ENTRY(Reset_Handler)
SECTIONS {
    .isr_vector : { KEEP(*(.isr_vector)) } > FLASH
    .text : { *(.text*) *(.rodata*) . = ALIGN(4); } > FLASH
    .ARM.exidx : { *(.ARM.exidx*) } > FLASH
    .data : { data_start = .; *(.data*) *(.ramfunc) . = ALIGN(4); data_end = .; } > RAM AT > FLASH
    .bss : { bss_start = .; *(.bss*) *(COMMON) . = ALIGN(4); bss_end = .; } > RAM AT > RAM
    .noinit (NOLOAD) : { *(.kept) . = ALIGN(8); end = .; __end__ = .; } > RAM AT > RAM
    .settings 0x08018000 (NOLOAD) : { KEEP(*(.settings)) }
    data_load = LOADADDR(.data);
    stack_top = ORIGIN(RAM) + LENGTH(RAM);
}
