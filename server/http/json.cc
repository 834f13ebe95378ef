#include "curvecast/server/http/json.h"

#include <google/protobuf/message.h>
#include <google/protobuf/stubs/common.h>
#include <google/protobuf/util/json_util.h>

#include "curvecast/core/internal/stopped.h"
#include "curvecast/core/world/sync/low_priority.h"
#include "curvecast/server/api/at_exit.h"
#include "curvecast/server/http/limits.h"

namespace curvecast::http {
namespace {

using google::protobuf::Message;

constexpr size_t kTurnsAtOnce = 2;

// Where the string that opens at `start` closes, or the end of the text.
size_t EndOfString(std::string_view text, size_t start) {
  for (size_t i = start + 1; i < text.size(); i += text[i] == '\\' ? 2 : 1) {
    if (text[i] == text[start]) return i;
  }
  return text.size();
}

bool IsBareMinusZero(std::string_view text, size_t i) {
  constexpr std::string_view kBefore = ":[, \t\r\n";
  constexpr std::string_view kAfter = "]}, \t\r\n";
  return i > 0 && i + 2 < text.size() && text[i + 1] == '0' &&
         kBefore.find(text[i - 1]) != std::string_view::npos &&
         kAfter.find(text[i + 2]) != std::string_view::npos;
}

// Makes up for protobuf's parser. It nests arrays without limit and then flattens them. It skips a
// null in an array, which is how JavaScript writes NaN, and so shifts the numbers after it. And it
// reads the -0 that its own printer writes as the integer 0.
Result<std::string> Prepare(std::string_view text, const ServerLimits& limits) {
  const size_t first = text.find_first_not_of(" \t\r\n");
  if (first == std::string_view::npos || text[first] != '{') {
    return InvalidArgument("must be a JSON object");
  }
  std::string prepared;
  size_t copied = 0;
  std::string open;
  for (size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    if (c == '"' || c == '\'') {
      i = EndOfString(text, i);
    } else if (c == '[' || c == '{') {
      if (c == '[' && !open.ends_with('{')) {
        return InvalidArgument("byte {}: an array must be the value of a field", i);
      }
      open += c;
      if (auto fits = CheckLimit(limits, &ServerLimits::json_depth, open.size()); !fits) {
        return Forward(fits, fmt::format("byte {}", i));
      }
    } else if ((c == ']' || c == '}') && !open.empty()) {
      open.pop_back();
    } else if (c == 'n' && open.ends_with('[') && text.substr(i).starts_with("null")) {
      return InvalidArgument("byte {}: an array must not hold null", i);
    } else if (c == '-' && IsBareMinusZero(text, i)) {
      prepared.append(text.substr(copied, i + 2 - copied)).append(".0");
      copied = i + 2;
    }
  }
  prepared.append(text.substr(copied));
  return prepared;
}

Result<> Parse(std::string_view text, const ServerLimits& limits, Message& message) {
  const auto prepared = Prepare(text, limits);
  if (!prepared) return Forward(prepared);
  google::protobuf::util::JsonParseOptions options;
  options.case_insensitive_enum_parsing = true;
  const auto status = google::protobuf::util::JsonStringToMessage(*prepared, &message, options);
  if (status.ok()) return {};
  return InvalidArgument("{}", std::string(status.message()));
}

Result<std::string> Print(const Message& message) {
  google::protobuf::util::JsonPrintOptions options;
#if GOOGLE_PROTOBUF_VERSION >= 5026000
  options.always_print_fields_with_no_presence = true;
#else
  options.always_print_primitive_fields = true;
#endif
  options.preserve_proto_field_names = true;
  std::string text;
  const auto status = google::protobuf::util::MessageToJsonString(message, &text, options);
  if (status.ok()) return text;
  return Fail(ErrorCode::kInternal, "the reply has no JSON form: {}",
              std::string(status.message()));
}

}  // namespace

template <typename Work>
auto JsonCodec::InTurn(const Socket& socket, size_t bytes, Work work) -> decltype(work()) {
  if (bytes < kLargeBytes) return work();
  {
    std::unique_lock lock(mutex_);
    const size_t turn = turns_given_++;
    turn_ended_.wait(lock, [&] { return turn < turns_ended_ + kTurnsAtOnce; });
  }
  const AtExit end_turn{[&] {
    const std::lock_guard lock(mutex_);
    ++turns_ended_;
    turn_ended_.notify_all();
  }};
  if (socket.cancelled()) return Stopped();
  return StartAtLowPriority(work).get();
}

Result<> JsonCodec::Read(const Socket& socket, std::string text, Message& message) {
  if (text.empty()) return {};
  const size_t queued = queued_bytes_ += text.size();
  const AtExit leave_queue{[&] { queued_bytes_ -= text.size(); }};
  if (text.size() >= kLargeBytes && queued > kMaxQueuedBytes) {
    return Fail(ErrorCode::kUnavailable, "too many large requests at once; try again");
  }
  const auto parsed = InTurn(socket, text.size(), [&] { return Parse(text, limits_, message); });
  if (!parsed) return Forward(parsed, message.GetDescriptor()->name());
  return {};
}

Result<std::string> JsonCodec::Write(const Socket& socket, const Message& message) {
  return InTurn(socket, message.ByteSizeLong(), [&] { return Print(message); });
}

}  // namespace curvecast::http
