#include "curvecast/server/http/json.h"

#include <google/protobuf/io/zero_copy_stream_impl_lite.h>
#include <google/protobuf/message.h>
#include <google/protobuf/stubs/common.h>
#include <google/protobuf/util/json_util.h>
#include <google/protobuf/util/type_resolver.h>
#include <google/protobuf/util/type_resolver_util.h>

#include "curvecast/core/internal/stopped.h"
#include "curvecast/server/api/at_exit.h"
#include "curvecast/server/api/request_weight.h"
#include "curvecast/server/catalog/cancellable.h"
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
  // An object, a string and any other value take about this much once they are parsed.
  constexpr size_t kObjectBytes = 160;
  constexpr size_t kStringBytes = 48;
  constexpr size_t kValueBytes = 16;
  // The text is prepared, and turned into binary form, before that is parsed.
  RequestWeight weight{text.size(), 3 * text.size()};
  // The objects in the list at each depth.
  std::vector<size_t> objects(limits.json_depth + 2);
  for (size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    if (c == '"' || c == '\'') {
      i = EndOfString(text, i);
      weight.parsed_bytes += kStringBytes;
    } else if (c == ',') {
      weight.parsed_bytes += kValueBytes;
    } else if (c == '[' || c == '{') {
      if (c == '[' && !open.ends_with('{')) {
        return InvalidArgument("byte {}: an array must be the value of a field", i);
      }
      if (c == '[') objects[open.size() + 1] = 0;
      if (c == '{') weight.parsed_bytes += kObjectBytes;
      if (c == '{' && open.ends_with('['))
        weight.longest_list = std::max(weight.longest_list, ++objects[open.size()]);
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
  if (auto ok = HoldForParsing(weight, limits); !ok) return Forward(ok);
  prepared.append(text.substr(copied));
  return prepared;
}

// Gives a text in short pieces, and ends early if asked to stop.
class StoppableText final : public google::protobuf::io::ZeroCopyInputStream {
 public:
  StoppableText(std::string_view text, std::stop_token stop)
      : pieces_(text.data(), static_cast<int>(text.size()), kLargeBytes), stop_(std::move(stop)) {}

  bool Next(const void** data, int* size) override {
    return !stop_.stop_requested() && pieces_.Next(data, size);
  }
  void BackUp(int count) override { pieces_.BackUp(count); }
  bool Skip(int count) override { return pieces_.Skip(count); }
  [[nodiscard]] int64_t ByteCount() const override { return pieces_.ByteCount(); }

 private:
  google::protobuf::io::ArrayInputStream pieces_;
  std::stop_token stop_;
};

Result<> Parse(std::string_view text, const ServerLimits& limits, const std::stop_token& stop,
               Message& message) {
  const auto prepared = Prepare(text, limits);
  if (!prepared) return Forward(prepared);
  google::protobuf::util::JsonParseOptions options;
  options.case_insensitive_enum_parsing = true;
  constexpr const char* kTypes = "type.googleapis.com";
  static const std::unique_ptr<google::protobuf::util::TypeResolver> kResolver(
      google::protobuf::util::NewTypeResolverForDescriptorPool(
          kTypes, google::protobuf::DescriptorPool::generated_pool()));
  StoppableText input(*prepared, stop);
  std::string binary;
  {
    google::protobuf::io::StringOutputStream output(&binary);
    const auto status = google::protobuf::util::JsonToBinaryStream(
        kResolver.get(), fmt::format("{}/{}", kTypes, message.GetDescriptor()->full_name()), &input,
        &output, options);
    if (stop.stop_requested()) return Stopped();
    if (!status.ok()) return InvalidArgument("{}", std::string(status.message()));
  }
  if (message.ParseFromString(binary)) return {};
  return InvalidArgument("is not a valid message");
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
auto JsonCodec::InTurn(const Socket& socket, size_t bytes, Work work) -> decltype(work({})) {
  if (bytes < kLargeBytes) return work({});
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
  return RunCancellable([&] { return socket.cancelled(); }, work);
}

Result<> JsonCodec::Read(const Socket& socket, std::string text, Message& message) {
  if (text.empty()) return {};
  const size_t queued = queued_bytes_ += text.size();
  const AtExit leave_queue{[&] { queued_bytes_ -= text.size(); }};
  if (text.size() >= kLargeBytes && queued > kMaxQueuedBytes) {
    return Fail(ErrorCode::kUnavailable, "too many large requests at once; try again");
  }
  const auto parsed = InTurn(socket, text.size(), [&](const std::stop_token& stop) {
    return Parse(text, limits_, stop, message);
  });
  if (!parsed) return Forward(parsed, message.GetDescriptor()->name());
  return {};
}

Result<std::string> JsonCodec::Write(const Socket& socket, const Message& message) {
  const size_t bytes = message.ByteSizeLong();
  return InTurn(socket, bytes, [&](const std::stop_token& /*stop*/) {
    // Protobuf builds a tree with a node for every number and every field.
    const size_t tree_bytes = bytes >= kLargeBytes ? 16 * bytes + 8 * message.SpaceUsedLong() : 0;
    std::unique_lock alone(printing_large_, std::defer_lock);
    if (tree_bytes > limits_.query_memory / 4) alone.lock();
    const internal::HeldMemory tree;
    internal::Hold(tree_bytes);
    return Print(message);
  });
}

}  // namespace curvecast::http
