#pragma once

#include <google/protobuf/text_format.h>

#include <stdexcept>
#include <string>
#include <vector>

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

// The text form of an asset: a track that gains `slope` per millisecond for its first 1,024.
inline std::string Ramp(const std::string& name, double slope) {
  return fmt::format("{{name: '{}' track {{keys {{value: 0}} keys {{time_ms: 1024 value: {}}}}}}}",
                     name, slope * 1024);
}

// A message's `changes`, each as in "ADDED name".
template <typename Message>
std::vector<std::string> Changes(const Message& message) {
  std::vector<std::string> changes;
  for (const auto& change : message.changes()) {
    changes.push_back(change.Kind_Name(change.kind()) + " " + change.name());
  }
  return changes;
}

}  // namespace curvecast
