#pragma once

// The C library as it is shipped, loaded as an engine would.

#include <dlfcn.h>

#include <filesystem>
#include <stdexcept>

#include "curvecast/client/c/curvecast.h"
#include "curvecast/tests/support/server_process.h"

namespace curvecast::bench {

// What `./dev runtime` has built.
inline std::filesystem::path RuntimeFile(const char* way, const char* name) {
  return std::filesystem::path(ProgramPath("")) / ".." / "runtime" / way / "lib" / name;
}

inline void* FindInLibrary(const char* name) {
  static void* const library = dlopen(RuntimeFile("linux", "libcurvecast.so").c_str(), RTLD_NOW);
  void* found = library != nullptr ? dlsym(library, name) : nullptr;
  if (found == nullptr) throw std::runtime_error("no C library; run ./dev runtime linux");
  return found;
}

#define CURVECAST_LOADED(name) reinterpret_cast<decltype(&(name))>(FindInLibrary(#name))

inline void MustInC(curvecast_status status) {
  if (status != CURVECAST_OK) throw std::runtime_error(CURVECAST_LOADED(curvecast_error)());
}

}  // namespace curvecast::bench
