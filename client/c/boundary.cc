#include "curvecast/client/c/boundary.h"

#include <cmath>
#include <cstring>

#include "curvecast/core/version.h"
#include "curvecast/core/world/assets/name.h"

namespace curvecast::c {
namespace {

// It has no destructor, so that a library can be unloaded while threads that used it live on.
thread_local char last_error[1024];

}  // namespace

curvecast_status Report(ErrorCode code, std::string_view message) noexcept {
  CopyText(message, last_error, sizeof(last_error));
  return static_cast<curvecast_status>(code);
}

Failure IsNull(const char* argument) { return InvalidArgument("{}: must not be NULL", argument); }

Failure TooShort(const char* argument, size_t needed, uint32_t capacity) {
  return Fail(static_cast<ErrorCode>(CURVECAST_SHORT_BUFFER), "{}: needs room for {}, got {}",
              argument, needed, capacity);
}

Result<std::string_view> BytesAt(const void* bytes, uint32_t size, const char* argument) {
  if (size == 0) return "";
  if (bytes == nullptr) return IsNull(argument);
  if (size > INT32_MAX) return InvalidArgument("{}: must be under 2 GiB, got {}", argument, size);
  return std::string_view(static_cast<const char*>(bytes), size);
}

Result<std::string> TextAt(const char* text, const char* argument) {
  if (text == nullptr) return "";
  if (IsUtf8(text)) return text;
  return InvalidArgument("{}: must be UTF-8, got {}", argument, Quoted(text));
}

Result<> Deliver(std::string_view bytes, void* buffer, uint32_t capacity, uint32_t* size) {
  if (size == nullptr) return IsNull("size");
  *size = static_cast<uint32_t>(bytes.size());
  if (buffer == nullptr && capacity > 0) return IsNull("buffer");
  if (bytes.size() > capacity) return TooShort("buffer", bytes.size(), capacity);
  bytes.copy(static_cast<char*>(buffer), bytes.size());
  return {};
}

void CopyText(std::string_view text, char* to, size_t capacity) {
  size_t size = std::min(text.size(), capacity - 1);
  while (size > 0 && size < text.size() && (text[size] & 0xc0) == 0x80) --size;
  to[text.copy(to, size)] = '\0';
}

Result<> CheckLocalTime(double local_ms) {
  if (std::abs(local_ms) <= 1e15) return {};
  return InvalidArgument("local_ms: must be within 1e15 of 0, got {}", local_ms);
}

}  // namespace curvecast::c

const char* curvecast_error() { return curvecast::c::last_error; }

uint32_t curvecast_abi_version() { return CURVECAST_ABI_VERSION; }

uint32_t curvecast_evaluator_version() { return curvecast::kEvaluatorVersion; }
