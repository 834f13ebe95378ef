#include "curvecast/client/cli/output/json.h"

#include <array>
#include <charconv>
#include <cmath>

#include "curvecast/client/cli/output/output.h"
#include "curvecast/client/cli/output/text.h"
#include "curvecast/client/formats/text/text.h"
#include "curvecast/v1/moment.pb.h"

namespace curvecast::cli {
namespace {

using google::protobuf::FieldDescriptor;
using google::protobuf::Message;

// Element `i` of a repeated field, or a singular field.
std::string JsonValue(const Message& message, const FieldDescriptor* field, int i) {
  using Reflection = google::protobuf::Reflection;
  const Reflection* const reflection = message.GetReflection();
  const auto read = [&](auto singular, auto repeated) {
    return field->is_repeated() ? (reflection->*repeated)(message, field, i)
                                : (reflection->*singular)(message, field);
  };
  switch (field->cpp_type()) {
    case FieldDescriptor::CPPTYPE_INT32:
      return std::to_string(read(&Reflection::GetInt32, &Reflection::GetRepeatedInt32));
    case FieldDescriptor::CPPTYPE_INT64:
      return std::to_string(read(&Reflection::GetInt64, &Reflection::GetRepeatedInt64));
    case FieldDescriptor::CPPTYPE_UINT32:
      return std::to_string(read(&Reflection::GetUInt32, &Reflection::GetRepeatedUInt32));
    case FieldDescriptor::CPPTYPE_UINT64:
      return std::to_string(read(&Reflection::GetUInt64, &Reflection::GetRepeatedUInt64));
    case FieldDescriptor::CPPTYPE_DOUBLE:
      return JsonNumber(read(&Reflection::GetDouble, &Reflection::GetRepeatedDouble));
    case FieldDescriptor::CPPTYPE_FLOAT:
      return JsonNumber(read(&Reflection::GetFloat, &Reflection::GetRepeatedFloat));
    case FieldDescriptor::CPPTYPE_BOOL:
      return read(&Reflection::GetBool, &Reflection::GetRepeatedBool) ? "true" : "false";
    case FieldDescriptor::CPPTYPE_ENUM:
      return JsonString(Lower(read(&Reflection::GetEnum, &Reflection::GetRepeatedEnum)->name()));
    case FieldDescriptor::CPPTYPE_STRING:
      return JsonString(read(&Reflection::GetString, &Reflection::GetRepeatedString));
    case FieldDescriptor::CPPTYPE_MESSAGE:
      break;
  }
  return JsonObject(MembersOf(field->is_repeated()
                                  ? reflection->GetRepeatedMessage(message, field, i)
                                  : reflection->GetMessage(message, field)));
}

}  // namespace

void AppendJsonNumber(double number, std::string& json) {
  if (!std::isfinite(number)) {
    json += "null";
    return;
  }
  // Left to itself, to_chars writes 100000 as 1e+05.
  const bool is_plain = number == 0 || (std::abs(number) >= 1e-5 && std::abs(number) < 1e15);
  const auto format = is_plain ? std::chars_format::fixed : std::chars_format::scientific;
  std::array<char, 32> buffer;
  json.append(buffer.data(), std::to_chars(buffer.begin(), buffer.end(), number, format).ptr);
}

std::string JsonNumber(double number) {
  std::string json;
  AppendJsonNumber(number, json);
  return json;
}

std::string JsonArray(const std::vector<std::string>& items) {
  return "[" + Join(items, ", ") + "]";
}

std::string JsonObject(const JsonMembers& members) {
  std::vector<std::string> items;
  for (const auto& [key, value] : members) items.push_back(JsonString(key) + ": " + value);
  return "{" + Join(items, ", ") + "}";
}

JsonMembers MembersOf(const Message& reply) {
  const auto* const reflection = reply.GetReflection();
  JsonMembers members;
  for (int f = 0; f < reply.GetDescriptor()->field_count(); ++f) {
    const FieldDescriptor* const field = reply.GetDescriptor()->field(f);
    if (field->is_repeated()) {
      std::vector<std::string> items(reflection->FieldSize(reply, field));
      for (size_t i = 0; i < items.size(); ++i) items[i] = JsonValue(reply, field, i);
      members.emplace_back(field->name(), JsonArray(items));
    } else if (field->message_type() == v1::Stamp::descriptor()) {
      const auto& stamp = dynamic_cast<const v1::Stamp&>(reflection->GetMessage(reply, field));
      members.emplace_back("revision", std::to_string(stamp.revision()));
    } else if (!field->has_presence() || reflection->HasField(reply, field)) {
      members.emplace_back(field->name(), JsonValue(reply, field, 0));
    }
  }
  return members;
}

Result<> PrintJson(const JsonMembers& members) { return Print(JsonObject(members) + '\n'); }

}  // namespace curvecast::cli
