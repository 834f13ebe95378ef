#include "curvecast/core/world/assets/any_message.h"

#ifdef CURVECAST_LITE
#include <google/protobuf/generated_message_util.h>
#include <google/protobuf/io/coded_stream.h>
#include <google/protobuf/wire_format_lite.h>

#include <cstdint>
#include <string>
#else
#include <google/protobuf/unknown_field_set.h>
#endif

namespace curvecast {

using internal::UnknownAccess;

#ifdef CURVECAST_LITE

std::optional<int> internal::FindUnknownField(const Message& message) {
  const auto& metadata = message.*UnknownAccess::kMetadata;
  const auto& bytes =
      metadata.unknown_fields<std::string>(google::protobuf::internal::GetEmptyString);
  if (bytes.empty()) return std::nullopt;
  google::protobuf::io::CodedInputStream stream(reinterpret_cast<const uint8_t*>(bytes.data()),
                                                static_cast<int>(bytes.size()));
  return google::protobuf::internal::WireFormatLite::GetTagFieldNumber(stream.ReadTag());
}

void CopyUnknownFields(const Message& from, Message& to) {
  (to.*UnknownAccess::kMetadata).MergeFrom<std::string>(from.*UnknownAccess::kMetadata);
}

size_t MemoryOf(const Message& /*message*/) { return 0; }

#else

std::optional<int> internal::FindUnknownField(const Message& message) {
  const auto& unknown = message.GetReflection()->GetUnknownFields(message);
  if (unknown.empty()) return std::nullopt;
  return unknown.field(0).number();
}

void CopyUnknownFields(const Message& from, Message& to) {
  if (!(from.*UnknownAccess::kMetadata).have_unknown_fields()) return;
  const auto* reflection = from.GetReflection();
  reflection->MutableUnknownFields(&to)->MergeFrom(reflection->GetUnknownFields(from));
}

size_t MemoryOf(const Message& message) { return message.SpaceUsedLong(); }

#endif

}  // namespace curvecast
