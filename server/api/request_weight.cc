#include "curvecast/server/api/request_weight.h"

#include <google/protobuf/io/coded_stream.h>
#include <google/protobuf/message.h>
#include <google/protobuf/wire_format_lite.h>

#include <google/protobuf/descriptor.pb.h>
#include <algorithm>
#include <array>
#include <unordered_map>

#include "curvecast/core/internal/meter.h"

namespace curvecast {
namespace {

using google::protobuf::Descriptor;
using google::protobuf::FieldDescriptor;
using google::protobuf::io::CodedInputStream;
using Wire = google::protobuf::internal::WireFormatLite;

// What the allocator and a list's pointer add to each object.
constexpr size_t kOverheadBytes = 32;

class Scale {
 public:
  explicit Scale(CodedInputStream& in) : in_(in) {}

  // False once the bytes turn out to be malformed.
  bool AddMessage(const Descriptor& type) {
    // Lists of any higher field number are counted together.
    std::array<size_t, 32> counts{};
    weight.parsed_bytes += SizeOf(type) + kOverheadBytes;
    while (const uint32_t tag = in_.ReadTag()) {
      internal::Spend(1);
      const int number = Wire::GetTagFieldNumber(tag);
      const FieldDescriptor* field = type.FindFieldByNumber(number);
      const Wire::WireType form = Wire::GetTagWireType(tag);
      if (form == Wire::WIRETYPE_START_GROUP || form == Wire::WIRETYPE_END_GROUP) {
        // Nothing here has groups, and each byte of one can become an unknown field.
        groups = true;
        return false;
      }
      if (form != Wire::WIRETYPE_LENGTH_DELIMITED) {
        // It may be an element of a list, or be kept as an unknown field.
        if (field == nullptr || field->is_repeated() || !Fits(*field, form))
          weight.parsed_bytes += kOverheadBytes;
        if (!Wire::SkipField(&in_, tag)) return false;
        continue;
      }
      if (field != nullptr && field->is_repeated() && !field->is_packable())
        weight.longest_list = std::max(weight.longest_list, ++counts[std::min(number, 31)]);
      if (!AddDelimited(field)) return false;
    }
    return true;
  }

  RequestWeight weight;
  bool groups = false;

 private:
  static bool Fits(const FieldDescriptor& field, Wire::WireType form) {
    return Wire::WireTypeForFieldType(static_cast<Wire::FieldType>(field.type())) == form;
  }

  bool AddDelimited(const FieldDescriptor* field) {
    int size = 0;
    if (!in_.ReadVarintSizeAsInt(&size)) return false;
    if (field == nullptr || field->message_type() == nullptr) {
      // A byte of a packed list of integers may become eight.
      const bool widens =
          field != nullptr && field->is_packable() && Fits(*field, Wire::WIRETYPE_VARINT);
      const bool packed = field != nullptr && field->is_packable();
      if (!in_.Skip(size)) return false;
      weight.parsed_bytes +=
          (packed ? kOverheadBytes : 3 * kOverheadBytes) + size_t{widens ? 8U : 1U} * size;
      return true;
    }
    if (!in_.IncrementRecursionDepth()) return false;
    const CodedInputStream::Limit outer = in_.PushLimit(size);
    const bool whole = AddMessage(*field->message_type());
    in_.PopLimit(outer);
    in_.DecrementRecursionDepth();
    return whole;
  }

  size_t SizeOf(const Descriptor& type) {
    const auto [known, is_new] = sizes_.try_emplace(&type, 4 * kOverheadBytes);
    // The entry of a map has no message of its own.
    if (is_new && !type.options().map_entry())
      known->second = google::protobuf::MessageFactory::generated_factory()
                          ->GetPrototype(&type)
                          ->SpaceUsedLong();
    return known->second;
  }

  CodedInputStream& in_;
  std::unordered_map<const Descriptor*, size_t> sizes_;
};

}  // namespace

RequestWeight Weigh(google::protobuf::io::ZeroCopyInputStream& bytes, const Descriptor& type) {
  RequestWeight weight;
  bool groups = false;
  {
    CodedInputStream in(&bytes);
    Scale scale(in);
    scale.AddMessage(type);
    weight = scale.weight;
    groups = scale.groups;
  }
  // Not the position of `in`, which a field's false length moves past the end of the bytes.
  const void* data = nullptr;
  for (int size = 0; bytes.Next(&data, &size);) {
  }
  weight.bytes = bytes.ByteCount();
  if (groups) weight.parsed_bytes += 2 * kOverheadBytes * weight.bytes;
  return weight;
}

Result<> HoldForParsing(const RequestWeight& weight, const ServerLimits& limits) {
  using L = ServerLimits;
  constexpr Limit kOfLists[] = {&L::points_per_asset, &L::keys_per_asset, &L::assets_per_call,
                                &L::samples_per_call};
  const size_t longest =
      limits.*std::ranges::max(kOfLists, {}, [&](Limit limit) { return limits.*limit; });
  // Real requests grow at most about twenty times, and one of empty elements sixty.
  constexpr size_t kMostGrowth = 32;
  constexpr size_t kAlwaysParsed = 8 << 20;
  if (weight.parsed_bytes > kAlwaysParsed && weight.longest_list > longest) {
    Error error{
        ErrorCode::kResourceExhausted,
        fmt::format("at most {} elements in one list, got {}", longest, weight.longest_list)};
    NameFlags(error, kOfLists);
    return Failure(std::move(error));
  }
  if (weight.parsed_bytes > kAlwaysParsed + kMostGrowth * weight.bytes) {
    return Fail(ErrorCode::kResourceExhausted,
                "the request's elements are nearly all empty: its {} bytes would take {} in memory",
                weight.bytes, weight.parsed_bytes);
  }
  internal::Hold(weight.parsed_bytes);
  return {};
}

}  // namespace curvecast
