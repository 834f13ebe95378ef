#pragma once

#include <fmt/core.h>

#include <string>
#include <string_view>
#include <tl/expected.hpp>
#include <utility>

namespace curvecast {

// Why a call failed. The numbers are gRPC's status codes.
enum class ErrorCode {
  kCancelled = 1,
  kUnknown = 2,
  kInvalidArgument = 3,
  kDeadlineExceeded = 4,
  kNotFound = 5,
  kAlreadyExists = 6,
  kPermissionDenied = 7,
  kResourceExhausted = 8,
  kFailedPrecondition = 9,
  kAborted = 10,
  kOutOfRange = 11,
  kUnimplemented = 12,
  kInternal = 13,
  kUnavailable = 14,
  kDataLoss = 15,
  kUnauthenticated = 16,
};

struct Error {
  ErrorCode code = ErrorCode::kUnknown;
  // For people: the field, the rule and the value, as in "keys[2].time_ms: must be finite, got
  // nan".
  std::string message;
};

// A value, or the reason why there is none.
template <typename T = void>
using Result = tl::expected<T, Error>;

// What a function returns to fail. It converts to any Result.
using Failure = tl::unexpected<Error>;

namespace internal {

// Failing is rare, and there are hundreds of places that can. So each of them only calls these, and
// the compiler makes the way there small instead of fast.
[[gnu::cold, gnu::noinline]] inline Failure FormatFailure(ErrorCode code, fmt::string_view format,
                                                          fmt::format_args args) {
  return Failure(Error{code, fmt::vformat(format, args)});
}

[[gnu::cold, gnu::noinline]] inline Failure ForwardError(const Error& error,
                                                         std::string_view context) {
  if (context.empty()) return Failure(error);
  return FormatFailure(error.code, "{}: {}", fmt::make_format_args(context, error.message));
}

}  // namespace internal

// A failure whose message is formatted as by fmt::format.
template <typename... Args>
[[nodiscard]] Failure Fail(ErrorCode code, fmt::format_string<Args...> format, Args&&... args) {
  return internal::FormatFailure(code, format, fmt::make_format_args(args...));
}

template <typename... Args>
[[nodiscard]] Failure InvalidArgument(fmt::format_string<Args...> format, Args&&... args) {
  return Fail(ErrorCode::kInvalidArgument, format, std::forward<Args>(args)...);
}

// Passes on the error of a failed result, with `context` and a colon before its message if given.
template <typename T>
[[nodiscard]] Failure Forward(const Result<T>& failed, std::string_view context = {}) {
  return internal::ForwardError(failed.error(), context);
}

}  // namespace curvecast
