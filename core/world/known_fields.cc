#include "curvecast/core/world/known_fields.h"

#include <google/protobuf/descriptor.h>
#include <google/protobuf/unknown_field_set.h>

#include <string>

namespace curvecast {
namespace {

using google::protobuf::FieldDescriptor;
using google::protobuf::Message;

// Checks one value of a field, where `index` is -1 unless the field is repeated. The error's
// message starts with whatever follows the field's name in the path.
Result<> CheckValue(const Message& message, const FieldDescriptor* field, int index) {
  const auto* reflection = message.GetReflection();
  if (field->enum_type() != nullptr) {
    const int value = index < 0 ? reflection->GetEnumValue(message, field)
                                : reflection->GetRepeatedEnumValue(message, field, index);
    if (field->enum_type()->FindValueByNumber(value) != nullptr) return {};
    return InvalidArgument(": unknown value {}", value);
  }
  const auto known =
      CheckAllKnown(index < 0 ? reflection->GetMessage(message, field)
                              : reflection->GetRepeatedMessage(message, field, index));
  if (!known) return InvalidArgument(".{}", known.error().message);
  return {};
}

}  // namespace

Result<> CheckAllKnown(const Message& message) {
  const auto* reflection = message.GetReflection();
  if (const auto& unknown = reflection->GetUnknownFields(message); !unknown.empty()) {
    return InvalidArgument("#{}: unknown field, perhaps from a newer version",
                           unknown.field(0).number());
  }
  const auto* type = message.GetDescriptor();
  for (int f = 0; f < type->field_count(); ++f) {
    const FieldDescriptor* field = type->field(f);
    if (field->is_map() || (field->message_type() == nullptr && field->enum_type() == nullptr)) {
      continue;
    }
    const bool repeated = field->is_repeated();
    const int size = repeated ? reflection->FieldSize(message, field)
                              : static_cast<int>(reflection->HasField(message, field));
    for (int i = 0; i < size; ++i) {
      if (auto known = CheckValue(message, field, repeated ? i : -1); !known) {
        return InvalidArgument("{}{}{}", std::string(field->name()),
                               repeated ? fmt::format("[{}]", i) : "", known.error().message);
      }
    }
  }
  return {};
}

}  // namespace curvecast
