#pragma once

#include <functional>
#include <string_view>

#include "curvecast/core/result.h"
#include "curvecast/server/api/call.h"

namespace google::protobuf {
class Message;
}

namespace curvecast {
class Api;
}

namespace curvecast::http {

using google::protobuf::Message;
using MessageSink = std::function<Result<>(const Message&)>;

// One method of the Api, with its types hidden.
struct Route {
  std::string_view name;
  // An empty request, of the type that `run` must be given.
  const Message* prototype = nullptr;
  // If not, a call that succeeds gives the sink exactly one message.
  bool streams = false;
  std::function<Result<>(Api&, const Call&, const Message& request, const MessageSink&)> run;
};

// The route of the method that service.proto calls `name`, or null.
[[nodiscard]] const Route* FindRoute(std::string_view name);

}  // namespace curvecast::http
