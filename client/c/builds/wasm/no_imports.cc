// The C++ library prints a line before it aborts, which would make the module import WASI's files.
// These take the place of its functions, and only trap.

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming): the library's names.
#include <cstdlib>

extern "C" [[noreturn]] void abort_message(const char* /*format*/, ...) { __builtin_trap(); }

namespace std {
inline namespace __2 {
[[noreturn]] void __libcpp_verbose_abort(const char* /*format*/, ...) { __builtin_trap(); }
}  // namespace __2
}  // namespace std
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)
