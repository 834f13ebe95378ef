#include <absl/strings/escaping.h>
#include <google/protobuf/message.h>

#include <algorithm>
#include <cmath>
#include <vector>

#include "curvecast/client/formats/json/message_json.h"
#include "curvecast/client/formats/text/text.h"

namespace curvecast {
namespace {

using google::protobuf::Message;
using Field = google::protobuf::FieldDescriptor;

template <typename Real>
std::string RealJson(Real number) {
  if (std::isnan(number)) return R"("NaN")";
  if (std::isinf(number)) return number > 0 ? R"("Infinity")" : R"("-Infinity")";
  // Many readers take -0 for an integer, and lose its sign.
  if (number == 0 && std::signbit(number)) return "-0.0";
  return fmt::format("{}", number);
}

// The fields to write, in order of number.
std::vector<const Field*> FieldsOf(const Message& message) {
  std::vector<const Field*> fields;
  message.GetReflection()->ListFields(message, &fields);
  // A key without its time, or a frame without its index, would look like a mistake.
  const Field* first = message.GetDescriptor()->FindFieldByNumber(1);
  if (first == nullptr || first->is_repeated() || first->has_presence()) return fields;
  const bool is_number = first->type() == Field::TYPE_DOUBLE || first->type() == Field::TYPE_INT32;
  if (is_number && (fields.empty() || fields[0] != first)) fields.insert(fields.begin(), first);
  return fields;
}

// `items` between two brackets: on one line, or each on its own below a line indented by `depth`.
std::string Enclose(std::string_view brackets, const std::vector<std::string>& items, bool one_line,
                    size_t depth) {
  if (items.empty()) return std::string(brackets);
  const std::string margin = one_line ? "" : '\n' + std::string(2 * depth, ' ');
  std::string json(1, brackets[0]);
  for (size_t i = 0; i < items.size(); ++i) {
    if (i > 0) json += one_line ? ", " : ",";
    if (!one_line) json.append(margin).append("  ");
    json += items[i];
  }
  json += margin;
  json += brackets[1];
  return json;
}

std::string ObjectJson(const Message& message, size_t depth);

// The value of a singular field, or item `i` of a repeated one.
std::string ValueJson(const Message& message, const Field* field, int i, size_t depth) {
  using R = google::protobuf::Reflection;
  const R& reflection = *message.GetReflection();
  const auto get = [&](auto single, auto repeated) {
    return field->is_repeated() ? (reflection.*repeated)(message, field, i)
                                : (reflection.*single)(message, field);
  };
  switch (field->cpp_type()) {
    case Field::CPPTYPE_DOUBLE:
      return RealJson(get(&R::GetDouble, &R::GetRepeatedDouble));
    case Field::CPPTYPE_FLOAT:
      return RealJson(get(&R::GetFloat, &R::GetRepeatedFloat));
    case Field::CPPTYPE_INT32:
      return std::to_string(get(&R::GetInt32, &R::GetRepeatedInt32));
    case Field::CPPTYPE_UINT32:
      return std::to_string(get(&R::GetUInt32, &R::GetRepeatedUInt32));
    // Proto3 JSON quotes 64-bit integers, which JavaScript's numbers cannot hold.
    case Field::CPPTYPE_INT64:
      return JsonString(std::to_string(get(&R::GetInt64, &R::GetRepeatedInt64)));
    case Field::CPPTYPE_UINT64:
      return JsonString(std::to_string(get(&R::GetUInt64, &R::GetRepeatedUInt64)));
    case Field::CPPTYPE_BOOL:
      return get(&R::GetBool, &R::GetRepeatedBool) ? "true" : "false";
    case Field::CPPTYPE_ENUM: {
      const int number = get(&R::GetEnumValue, &R::GetRepeatedEnumValue);
      const auto* value = field->enum_type()->FindValueByNumber(number);
      return value ? JsonString(value->name()) : std::to_string(number);
    }
    case Field::CPPTYPE_STRING: {
      const std::string text = get(&R::GetString, &R::GetRepeatedString);
      return JsonString(field->type() == Field::TYPE_BYTES ? absl::Base64Escape(text) : text);
    }
    default:
      return ObjectJson(field->is_repeated() ? reflection.GetRepeatedMessage(message, field, i)
                                             : reflection.GetMessage(message, field),
                        depth);
  }
}

// A point keeps to one line with its channels and its junction, so that a diff shows which changed.
bool IsPoint(const Message& message) { return message.GetDescriptor()->name() == "SplinePoint"; }

std::string FieldJson(const Message& message, const Field* field, size_t depth) {
  if (!field->is_repeated()) return ValueJson(message, field, 0, depth);
  std::vector<std::string> items(message.GetReflection()->FieldSize(message, field));
  for (int i = 0; i < std::ssize(items); ++i) {
    if (!field->is_map()) {
      items[i] = ValueJson(message, field, i, depth + 1);
      continue;
    }
    const Message& entry = message.GetReflection()->GetRepeatedMessage(message, field, i);
    const std::string key = ValueJson(entry, field->message_type()->map_key(), 0, 0);
    items[i] = fmt::format("{}: {}", key.starts_with('"') ? key : JsonString(key),
                           ValueJson(entry, field->message_type()->map_value(), 0, depth + 1));
  }
  if (field->is_map()) std::sort(items.begin(), items.end());
  return Enclose(field->is_map() ? "{}" : "[]", items,
                 field->message_type() == nullptr || IsPoint(message), depth);
}

std::string ObjectJson(const Message& message, size_t depth) {
  std::vector<std::string> members;
  bool one_line = true;
  for (const Field* field : FieldsOf(message)) {
    members.push_back(JsonString(field->name()) + ": " + FieldJson(message, field, depth + 1));
    if (field->message_type() != nullptr) one_line = false;
  }
  return Enclose("{}", members, one_line || IsPoint(message), depth);
}

}  // namespace

std::string WriteMessageJson(const Message& message) { return ObjectJson(message, 0) + '\n'; }

}  // namespace curvecast
