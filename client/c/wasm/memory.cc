// What a WebAssembly host needs in order to pass pointers.

#include <cstdlib>

#include "curvecast/client/c/curvecast.h"

void* curvecast_allocate(uint32_t size) { return std::malloc(size); }

void curvecast_free(void* memory) { std::free(memory); }
