#pragma once

// Where C meets C++: statuses, and the caller's pointers.

#include <cstdint>
#include <exception>
#include <new>
#include <string>
#include <string_view>

#include "curvecast/client/c/curvecast.h"
#include "curvecast/core/result.h"

namespace curvecast::c {

// Keeps the message for curvecast_error.
[[gnu::cold]] curvecast_status Report(ErrorCode code, std::string_view message) noexcept;

// Runs the body of an exported function, which returns a Result<>. Nothing escapes it.
template <typename Body>
[[gnu::always_inline]] inline curvecast_status Guarded(Body body) noexcept {
  const auto run = [&] {
    const Result<> done = body();
    return done ? CURVECAST_OK : Report(done.error().code, done.error().message);
  };
#ifdef __cpp_exceptions
  try {
    return run();
  } catch (const std::bad_alloc&) {
    return Report(ErrorCode::kResourceExhausted, "out of memory");
  } catch (const std::exception& error) {
    return Report(ErrorCode::kInternal, error.what());
  }
#else
  return run();
#endif
}

[[nodiscard, gnu::cold]] Failure IsNull(const char* argument);
[[nodiscard, gnu::cold]] Failure TooShort(const char* argument, size_t needed, uint32_t capacity);

// The caller's bytes, which may be null if there are none.
[[nodiscard]] Result<std::string_view> BytesAt(const void* bytes, uint32_t size,
                                               const char* argument = "bytes");

// Text that goes into a message. Null is empty.
[[nodiscard]] Result<std::string> TextAt(const char* text, const char* argument);

// Sets `size`, and copies `bytes` if they fit.
[[nodiscard]] Result<> Deliver(std::string_view bytes, void* buffer, uint32_t capacity,
                               uint32_t* size);

// As much of `text` as fits, in whole characters, and then a zero.
void CopyText(std::string_view text, char* to, size_t capacity);

[[nodiscard]] Result<> CheckLocalTime(double local_ms);

}  // namespace curvecast::c
