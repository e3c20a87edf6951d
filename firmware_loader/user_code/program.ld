/* The layout of a user's sources. A vector table of their own comes first, and so takes effect. */
MEMORY {
    ROM : ORIGIN = $rom, LENGTH = $rom_size
    RAM : ORIGIN = $ram, LENGTH = $ram_size
}
ENTRY(Reset_Handler)
SECTIONS {
    .vectors : { KEEP(*(.vectors .isr_vector .vector_table)) KEEP(*(.default_vectors)) } > ROM
    .text : { KEEP(user*.o(.text .text.*)) *(.text .text.*) } > ROM
    .rodata : { *(.rodata .rodata.*) } > ROM
    .ARM.exidx : { *(.ARM.exidx*) } > ROM
    .init_array : ALIGN(4) {
        __init_array_start = .;
        KEEP(*(SORT(.init_array.*))) KEEP(*(.init_array))
        __init_array_end = .;
    } > ROM
    .data : ALIGN(4) {
        __data_start__ = .;
        KEEP(*(.ramfunc .ramfunc.*)) KEEP(user*.o(.data .data.*)) *(.data .data.*)
        . = ALIGN(4);
        __data_end__ = .;
    } > RAM AT > ROM
    .bss (NOLOAD) : ALIGN(4) {
        __bss_start__ = .;
        *(.bss .bss.* COMMON)
        . = ALIGN(4);
        __bss_end__ = .;
    } > RAM
    .noinit (NOLOAD) : { *(.noinit .noinit.*) . = ALIGN(8); __heap_start__ = .; } > RAM
    __data_load__ = LOADADDR(.data);
    __stack_top__ = ORIGIN(RAM) + LENGTH(RAM);
}
