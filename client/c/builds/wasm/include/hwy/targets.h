#pragma once

#define HWY_SCALAR 1
#define HWY_WASM 2
#define HWY_TARGET HWY_WASM
#define HWY_STATIC_TARGET HWY_WASM

namespace hwy {

inline const char* TargetName(int /*target*/) { return "SIMD128"; }

}  // namespace hwy
