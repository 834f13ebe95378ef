#pragma once

// The instruction sets that the vector code is not built for. Include this before any of Highway.
//
// The code needs to know its number of lanes when it is compiled, which rules out SVE and RVV.
// AVX3_DL adds nothing for doubles, and Highway 1.0.3 fails to compile when -march=native implies
// it. SSSE3 and SSE4 would each add a copy of every kernel, for processors from before 2013, which
// the scalar copy serves.
#define HWY_DISABLED_TARGETS \
  (HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128 | HWY_RVV | HWY_AVX3_DL | HWY_SSSE3 | HWY_SSE4)
