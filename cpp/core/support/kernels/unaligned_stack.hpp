// For a file with vectors of 32 bytes or more.
//
// GCC for 64-bit Windows aligns the stack to only 16 bytes, yet spills such vectors with moves that
// need more (GCC bug 54412). These assembler macros turn each into its unaligned twin, which is as
// fast. A compiler flag can do the same, but R's checks refuse it and older assemblers lack it.
#pragma once

#if defined(_WIN32) && !defined(__clang__)
#define VECTORFORGE_REPLACE(aligned, unaligned) \
  __asm__(".macro " #aligned " operands:vararg\n" #unaligned " \\operands\n.endm");
VECTORFORGE_REPLACE(vmovaps, vmovups)
VECTORFORGE_REPLACE(vmovapd, vmovupd)
VECTORFORGE_REPLACE(vmovdqa, vmovdqu)
VECTORFORGE_REPLACE(vmovdqa32, vmovdqu32)
VECTORFORGE_REPLACE(vmovdqa64, vmovdqu64)
#undef VECTORFORGE_REPLACE
#endif
