// The exported calls that answer any query from message bytes.

#include <memory>
#include <vector>

#include "curvecast/client/c/boundary.h"
#include "curvecast/client/c/viewpoint.h"
#include "curvecast/core/world/assets/known_fields.h"
#include "curvecast/core/world/queries/table.h"

using namespace curvecast;
using namespace curvecast::c;

namespace {

struct Reply final : Object {
  static constexpr HandleKind kKind = HandleKind::kReply;
  static constexpr size_t kMostBytes = 256 << 20;

  Result<> Add(const Message& message) {
    bytes += message.ByteSizeLong();
    if (bytes > kMostBytes)
      return Fail(ErrorCode::kResourceExhausted, "the reply is over 256 MiB; ask for less");
    messages.push_back(message.SerializeAsString());
    return {};
  }

  std::vector<std::string> messages;
  size_t bytes = 0;
};

#ifdef CURVECAST_WITHOUT_TOOLS
constexpr std::string_view kWhereOthersAre =
    "; for the others, import \"curvecast/tools\" or load curvecast-tools.wasm";
#else
constexpr std::string_view kWhereOthersAre;
#endif

// Each call of service.proto has a request that is named for it.
Result<const Query*> QueryNamed(std::string_view method) {
  constexpr std::string_view kPackage = "curvecast.v1.";
  constexpr std::string_view kEnding = "Request";
  std::string known;
  for (const Query& query : Queries()) {
    const std::string type(query.request->GetTypeName());
    const std::string name =
        type.substr(kPackage.size(), type.size() - kPackage.size() - kEnding.size());
    if (name == method) return &query;
    known.append(known.empty() ? "" : ", ").append(name);
  }
  return Fail(ErrorCode::kUnimplemented, "method: must be one of {}, got {}{}", known,
              Quoted(method), kWhereOthersAre);
}

Result<> AnswerInto(Reply& reply, const Viewpoint& view, const Query& query,
                    std::string_view bytes) {
  const std::unique_ptr<Message> request(query.request->New());
  if (!request->ParseFromArray(bytes.data(), static_cast<int>(bytes.size())))
    return InvalidArgument("request: is no {}", std::string(request->GetTypeName()));
  if (auto known = CheckFieldsKnown(*request); !known) return known;
  const Limits limits;
  const QueryContext context{view.history, limits, &view.rosters};
  if (query.stream)
    return query.stream(context, *request, [&](const Message& piece) { return reply.Add(piece); });
  const std::unique_ptr<Message> answer(query.reply->New());
  return query.answer(context, *request, *answer).and_then([&] { return reply.Add(*answer); });
}

}  // namespace

curvecast_status curvecast_query(curvecast_view view, const char* method, const void* request,
                                 uint32_t size, curvecast_reply* reply) {
  return Guarded([&]() -> Result<> {
    if (reply == nullptr) return IsNull("reply");
    *reply = {};
    const auto shown = FindShown(view.id);
    if (!shown) return Forward(shown);
    if (method == nullptr) return IsNull("method");
    const auto query = QueryNamed(method);
    if (!query) return Forward(query);
    const auto bytes = BytesAt(request, size, "request");
    if (!bytes) return Forward(bytes);
    auto made = std::make_unique<Reply>();
    if (auto answered = AnswerInto(*made, **shown, **query, *bytes); !answered) return answered;
    return Adopt(std::move(made), reply->id);
  });
}

curvecast_status curvecast_count_reply(curvecast_reply reply, uint32_t* count) {
  return Guarded([&]() -> Result<> {
    const auto* found = Find<Reply>(reply.id);
    if (found == nullptr) return BadHandle("reply", reply.id);
    if (count == nullptr) return IsNull("count");
    *count = static_cast<uint32_t>(found->messages.size());
    return {};
  });
}

curvecast_status curvecast_read_reply(curvecast_reply reply, uint32_t index, void* buffer,
                                      uint32_t capacity, uint32_t* size) {
  return Guarded([&]() -> Result<> {
    const auto* found = Find<Reply>(reply.id);
    if (found == nullptr) return BadHandle("reply", reply.id);
    if (index >= found->messages.size()) {
      return Fail(ErrorCode::kOutOfRange, "index: must be less than {}, got {}",
                  found->messages.size(), index);
    }
    return Deliver(found->messages[index], buffer, capacity, size);
  });
}
