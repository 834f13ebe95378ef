// The C++ library and Protobuf print a line before they abort, which would make the module import
// WASI's files. These take the place of the functions that print.

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming): the libraries' names.
extern "C" {

struct _IO_FILE;

[[noreturn]] void abort_message(const char* /*format*/, ...) { __builtin_trap(); }
int fprintf(_IO_FILE* /*file*/, const char* /*format*/, ...) { return 0; }
int fflush(_IO_FILE* /*file*/) { return 0; }

// The object `stderr` still points at these, though nothing calls them. 8 is WASI's EBADF.
int __imported_wasi_snapshot_preview1_fd_close(int /*file*/) { return 8; }
int __imported_wasi_snapshot_preview1_fd_seek(int /*file*/, long long /*offset*/, int /*whence*/,
                                              int /*position*/) {
  return 8;
}
int __imported_wasi_snapshot_preview1_fd_write(int /*file*/, int /*parts*/, int /*count*/,
                                               int /*written*/) {
  return 8;
}
}

namespace std {
inline namespace __2 {
[[noreturn]] void __libcpp_verbose_abort(const char* /*format*/, ...) { __builtin_trap(); }
}  // namespace __2
}  // namespace std
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)
