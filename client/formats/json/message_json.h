#pragma once

#include <string>
#include <string_view>

#include "curvecast/core/result.h"

namespace google::protobuf {
class Message;
}

namespace curvecast {

// Replaces `message` with the one whose proto3 JSON form is `text`, which is UTF-8. Fields may be
// in snake_case or lowerCamelCase, numbers may be in strings, null is unset, and the case of enum
// values is ignored. Comments and trailing commas are allowed. Unknown and repeated fields are
// errors. An error gives the line, the field's path and the word at fault, and leaves `message`
// partly filled. Protobuf's well-known types get no special form.
[[nodiscard]] Result<> ReadMessageJson(std::string_view text, google::protobuf::Message& message);

// The proto3 JSON form of `message`, ending in a line break. Equal messages give equal text: fields
// are in snake_case and in order of number, maps are sorted, and numbers are the shortest that read
// back to the same bits. Fields at their default are left out, except for a number that leads its
// message, such as a key's "time_ms": 0.
[[nodiscard]] std::string WriteMessageJson(const google::protobuf::Message& message);

}  // namespace curvecast
