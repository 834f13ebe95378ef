#include "curvecast/server/api/request_weight.h"

#include <google/protobuf/io/coded_stream.h>
#include <google/protobuf/message.h>
#include <google/protobuf/wire_format_lite.h>

#include <google/protobuf/descriptor.pb.h>
#include <algorithm>
#include <array>
#include <unordered_map>
#include <utility>
#include <vector>

#include "curvecast/core/internal/meter.h"

namespace curvecast {
namespace {

using google::protobuf::Descriptor;
using google::protobuf::FieldDescriptor;
using google::protobuf::io::CodedInputStream;
using Wire = google::protobuf::internal::WireFormatLite;

// What the allocator and a list's pointer add to each object.
constexpr size_t kOverheadBytes = 32;

// What weighing needs to know of a type of message. Reflection is too slow to ask for each field of
// a long list.
struct Shape {
  struct Field {
    bool is_known = false;
    bool is_repeated = false;
    bool is_packable = false;
    Wire::WireType form{};
    // Null unless it is a message.
    const Descriptor* type = nullptr;
    // That of `type`, once it has been met.
    Shape* shape = nullptr;
  };

  explicit Shape(const Descriptor& type) {
    // The entry of a map has no message of its own.
    if (!type.options().map_entry()) {
      bytes = google::protobuf::MessageFactory::generated_factory()
                  ->GetPrototype(&type)
                  ->SpaceUsedLong();
    }
    for (int i = 0; i < type.field_count(); ++i) {
      const FieldDescriptor& field = *type.field(i);
      fields.resize(std::max<size_t>(fields.size(), field.number() + 1));
      fields[field.number()] = {
          true, field.is_repeated(), field.is_packable(),
          Wire::WireTypeForFieldType(static_cast<Wire::FieldType>(field.type())),
          field.message_type()};
    }
  }

  [[nodiscard]] Field& FieldOf(size_t number) {
    return fields[number < fields.size() ? number : 0];
  }

  size_t bytes = 4 * kOverheadBytes;
  // By number. No field has the number 0.
  std::vector<Field> fields = std::vector<Field>(1);
};

class Scale {
 public:
  explicit Scale(CodedInputStream& in) : in_(in) {}

  Shape& ShapeOf(const Descriptor& type) { return shapes_.try_emplace(&type, type).first->second; }

  // False once the bytes turn out to be malformed.
  bool AddMessage(Shape& shape) {
    // Lists of any higher field number are counted together.
    constexpr int kLastCounted = 31;
    std::array<uint32_t, kLastCounted + 1> counts;
    bool has_lists = false;
    weight.parsed_bytes += shape.bytes + kOverheadBytes;
    while (const uint32_t tag = in_.ReadTag()) {
      if (++tags_ % kTagsPerReport == 0) internal::Spend(kTagsPerReport);
      const int number = Wire::GetTagFieldNumber(tag);
      Shape::Field& field = shape.FieldOf(number);
      const Wire::WireType form = Wire::GetTagWireType(tag);
      if (form == Wire::WIRETYPE_START_GROUP || form == Wire::WIRETYPE_END_GROUP) {
        // Nothing here has groups, and each byte of one can become an unknown field.
        groups = true;
        return false;
      }
      if (form != Wire::WIRETYPE_LENGTH_DELIMITED) {
        // It may be an element of a list, or be kept as an unknown field.
        if (!field.is_known || field.is_repeated || field.form != form)
          weight.parsed_bytes += kOverheadBytes;
        if (!Wire::SkipField(&in_, tag)) return false;
        continue;
      }
      if (field.is_repeated && !field.is_packable) {
        // Most messages have no such list, and are spared clearing the counts.
        if (!std::exchange(has_lists, true)) counts = {};
        weight.longest_list =
            std::max<size_t>(weight.longest_list, ++counts[std::min(number, kLastCounted)]);
      }
      if (!AddDelimited(field)) return false;
    }
    return true;
  }

  RequestWeight weight;
  bool groups = false;

 private:
  static constexpr size_t kTagsPerReport = 64;

  bool AddDelimited(Shape::Field& field) {
    int size = 0;
    if (!in_.ReadVarintSizeAsInt(&size)) return false;
    if (field.type == nullptr) {
      // A byte of a packed list of integers may become eight.
      const bool widens = field.is_packable && field.form == Wire::WIRETYPE_VARINT;
      if (!in_.Skip(size)) return false;
      weight.parsed_bytes += (field.is_packable ? kOverheadBytes : 3 * kOverheadBytes) +
                             size_t{widens ? 8U : 1U} * size;
      return true;
    }
    if (!in_.IncrementRecursionDepth()) return false;
    if (field.shape == nullptr) field.shape = &ShapeOf(*field.type);
    const CodedInputStream::Limit outer = in_.PushLimit(size);
    const bool whole = AddMessage(*field.shape);
    in_.PopLimit(outer);
    in_.DecrementRecursionDepth();
    return whole;
  }

  CodedInputStream& in_;
  size_t tags_ = 0;
  std::unordered_map<const Descriptor*, Shape> shapes_;
};

}  // namespace

RequestWeight Weigh(google::protobuf::io::ZeroCopyInputStream& bytes, const Descriptor& type) {
  RequestWeight weight;
  bool groups = false;
  {
    CodedInputStream in(&bytes);
    Scale scale(in);
    scale.AddMessage(scale.ShapeOf(type));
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
