#pragma once

#include <string>
#include <utility>
#include <vector>

#include "curvecast/client/formats/text/text.h"
#include "curvecast/core/result.h"

namespace google::protobuf {
class Message;
}

// The format of --json. Unlike proto3 JSON, it prints zero, false and empty lists, and 64-bit
// integers as numbers. Every function returns JSON text.
namespace curvecast::cli {

// Keys, each with its value as JSON text.
using JsonMembers = std::vector<std::pair<std::string, std::string>>;

// Appends the fewest digits that read back as `number`, or null if it is not finite.
void AppendJsonNumber(double number, std::string& json);

[[nodiscard]] std::string JsonNumber(double number);
[[nodiscard]] std::string JsonArray(const std::vector<std::string>& items);
[[nodiscard]] std::string JsonObject(const JsonMembers& members);

// The fields of `reply` under their own names, but for those that can be unset and are. Enum values
// are in lower case. A Stamp becomes the member "revision".
[[nodiscard]] JsonMembers MembersOf(const google::protobuf::Message& reply);

// Prints an object on one line.
[[nodiscard]] Result<> PrintJson(const JsonMembers& members);

}  // namespace curvecast::cli
