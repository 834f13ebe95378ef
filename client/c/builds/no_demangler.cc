// The C++ library's handler for std::terminate prints the name of an exception's type, and would
// bring a whole demangler into the native libraries for that. This takes its place.

#include <cstdio>
#include <cstdlib>
#include <exception>

// NOLINTNEXTLINE(bugprone-reserved-identifier,readability-identifier-naming): the library's name.
void __gnu_cxx::__verbose_terminate_handler() {
  std::fputs("curvecast: std::terminate was called\n", stderr);
  std::abort();
}
