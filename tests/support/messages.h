#pragma once

#include <google/protobuf/text_format.h>

#include <stdexcept>
#include <string>

#include "curvecast/core/result.h"

namespace curvecast {

// A message written in protobuf's text format.
template <typename Message>
Message Parse(const std::string& text) {
  Message message;
  if (!google::protobuf::TextFormat::ParseFromString(text, &message)) {
    throw std::invalid_argument("not a message: " + text);
  }
  return message;
}

// The value of a result that the test needs to succeed.
template <typename T>
T Must(Result<T> result) {
  if (!result) throw std::runtime_error(result.error().message);
  if constexpr (!std::is_void_v<T>) return std::move(*result);
}

// The error of a result that the test needs to fail.
template <typename T>
Error ErrorOf(const Result<T>& result) {
  if (result) throw std::runtime_error("the call succeeded, but should have failed");
  return result.error();
}

// The text form of an asset: a straight line from the origin along +X.
inline std::string Line(const std::string& name, double length) {
  return fmt::format(
      "{{name: '{}' spline {{kind: LINEAR points {{position: [0, 0]}} points {{position: [{}, "
      "0]}}}}}}",
      name, length);
}

}  // namespace curvecast
