#include "curvecast/core/world/assets/known_fields.h"

#include <google/protobuf/descriptor.h>
#include <google/protobuf/unknown_field_set.h>

#include <string>
#include "curvecast/v1/asset.pb.h"

namespace curvecast {
namespace {

using google::protobuf::FieldDescriptor;
using google::protobuf::Message;

enum class Scrutiny {
  kAll,
  // Not enum values, which each query checks itself, nor assets, which the compile checks.
  kRequestFields,
};

Result<> Check(const Message& message, Scrutiny scrutiny);

// Checks one value of a field, where `index` is -1 unless the field is repeated. The error's
// message starts with whatever follows the field's name in the path.
Result<> CheckValue(const Message& message, const FieldDescriptor* field, int index,
                    Scrutiny scrutiny) {
  const auto* reflection = message.GetReflection();
  if (field->enum_type() != nullptr) {
    const int value = index < 0 ? reflection->GetEnumValue(message, field)
                                : reflection->GetRepeatedEnumValue(message, field, index);
    if (field->enum_type()->FindValueByNumber(value) != nullptr) return {};
    return InvalidArgument(": unknown value {}", value);
  }
  const auto known = Check(index < 0 ? reflection->GetMessage(message, field)
                                     : reflection->GetRepeatedMessage(message, field, index),
                           scrutiny);
  if (!known) return InvalidArgument(".{}", known.error().message);
  return {};
}

bool IsSubjectTo(Scrutiny scrutiny, const FieldDescriptor& field) {
  if (field.is_map()) return false;
  if (field.message_type() == nullptr)
    return scrutiny == Scrutiny::kAll && field.enum_type() != nullptr;
  return scrutiny == Scrutiny::kAll || field.message_type() != v1::Asset::descriptor();
}

Result<> Check(const Message& message, Scrutiny scrutiny) {
  const auto* reflection = message.GetReflection();
  if (const auto& unknown = reflection->GetUnknownFields(message); !unknown.empty()) {
    return InvalidArgument("#{}: unknown field, perhaps from a newer version",
                           unknown.field(0).number());
  }
  const auto* type = message.GetDescriptor();
  for (int f = 0; f < type->field_count(); ++f) {
    const FieldDescriptor* field = type->field(f);
    if (!IsSubjectTo(scrutiny, *field)) continue;
    const bool repeated = field->is_repeated();
    const int size = repeated ? reflection->FieldSize(message, field)
                              : static_cast<int>(reflection->HasField(message, field));
    for (int i = 0; i < size; ++i) {
      if (auto known = CheckValue(message, field, repeated ? i : -1, scrutiny); !known) {
        return InvalidArgument("{}{}{}", std::string(field->name()),
                               repeated ? fmt::format("[{}]", i) : "", known.error().message);
      }
    }
  }
  return {};
}

}  // namespace

Result<> CheckAllKnown(const Message& message) { return Check(message, Scrutiny::kAll); }

Result<> CheckFieldsKnown(const Message& request) {
  return Check(request, Scrutiny::kRequestFields);
}

}  // namespace curvecast
