#pragma once

// What a request would cost to parse, found by counting. That takes no memory.

#include <google/protobuf/descriptor.h>
#include <google/protobuf/io/zero_copy_stream.h>

#include "curvecast/server/api/server_limits.h"

namespace curvecast {

struct RequestWeight {
  // As it was sent.
  size_t bytes = 0;
  // About what it takes once it is parsed.
  size_t parsed_bytes = 0;
  // Of its lists of messages or strings.
  size_t longest_list = 0;
};

// Of a message of this type in binary form. What is malformed is left for the parser to refuse.
[[nodiscard]] RequestWeight Weigh(google::protobuf::io::ZeroCopyInputStream& bytes,
                                  const google::protobuf::Descriptor& type);

// Fails with kResourceExhausted for a list that is longer than any limit allows, or for far more
// elements than so many bytes can usefully hold. Otherwise it reports the memory to the meter.
[[nodiscard]] Result<> HoldForParsing(const RequestWeight& weight, const ServerLimits& limits);

}  // namespace curvecast
