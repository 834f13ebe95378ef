#include "curvecast/client/formats/json/message_reader.h"

#include <absl/strings/escaping.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <limits>
#include <numeric>
#include <set>

#include "curvecast/client/formats/json/message_json.h"
#include "curvecast/client/formats/text/text.h"
#include "curvecast/core/world/assets/name.h"
#include "curvecast/v1/asset.pb.h"

namespace curvecast {
namespace {

using google::protobuf::Descriptor;
using google::protobuf::EnumDescriptor;
using google::protobuf::Reflection;
using Field = MessageReader::Field;
using Kind = JsonToken::Kind;

// Only a message type that contains itself can nest this deeply.
constexpr size_t kMaxDepth = 64;

size_t EditDistance(std::string_view a, std::string_view b) {
  std::vector<size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char c : a) {
    size_t diagonal = row[0]++;
    for (size_t j = 1; j <= b.size(); ++j) {
      const size_t best = std::min({row[j] + 1, row[j - 1] + 1, diagonal + (c != b[j - 1])});
      diagonal = std::exchange(row[j], best);
    }
  }
  return row.back();
}

// Advice for someone who wrote `word` in place of one of `names`.
std::string Suggest(std::string_view word, const std::vector<std::string>& names) {
  const std::string lower = Lower(word.substr(0, 100));
  std::string nearest;
  size_t least = 2 + lower.size() / 4;
  for (const std::string& name : names) {
    // "time" for "time_ms" is as near as a slip of one letter.
    const bool lacks_unit = Lower(name) == lower + "_ms";
    const size_t distance = lacks_unit ? 1 : EditDistance(lower, Lower(name));
    if (distance >= least) continue;
    least = distance;
    nearest = name;
  }
  return nearest.empty() ? "the choices are " + Join(names, ", ")
                         : "did you mean " + Quoted(nearest) + "?";
}

std::vector<std::string> FieldNames(const Descriptor& type) {
  std::vector<std::string> names(type.field_count());
  for (int i = 0; i < type.field_count(); ++i) names[i] = type.field(i)->name();
  return names;
}

std::vector<std::string> ValueNames(const EnumDescriptor& type) {
  std::vector<std::string> names(type.value_count());
  for (int i = 0; i < type.value_count(); ++i) names[i] = type.value(i)->name();
  return names;
}

const Field* FindField(const Descriptor& type, std::string_view name) {
  for (int i = 0; i < type.field_count(); ++i) {
    if (type.field(i)->name() == name || type.field(i)->json_name() == name) return type.field(i);
  }
  return nullptr;
}

std::string Describe(const JsonToken& token) {
  if (token.Is('{')) return "an object";
  if (token.Is('[')) return "a list";
  return (token.kind == Kind::kString ? "the text " : "") + Quoted(token.text);
}

template <typename Real>
std::optional<Real> ToReal(const JsonToken& token) {
  using Limits = std::numeric_limits<Real>;
  const std::string_view text = token.text;
  if (token.kind == Kind::kString) {
    if (text == "NaN") return Limits::quiet_NaN();
    if (text == "Infinity") return Limits::infinity();
    if (text == "-Infinity") return -Limits::infinity();
  }
  const std::optional<double> number = ParseDecimal(text);
  if (!number || !std::isfinite(static_cast<Real>(*number))) return std::nullopt;
  return static_cast<Real>(*number);
}

template <typename Integer>
std::optional<Integer> ToInteger(const JsonToken& token) {
  Integer integer = 0;
  const char* end = token.text.data() + token.text.size();
  const std::from_chars_result parsed = std::from_chars(token.text.data(), end, integer);
  if (parsed.ec == std::errc() && parsed.ptr == end) return integer;
  // 12.0 and 1e3 are whole too, while a double holds them exactly.
  const std::optional<double> real = ParseDecimal(token.text);
  if (!real || *real != std::floor(*real) || std::abs(*real) >= 0x1p53) return std::nullopt;
  const auto whole = static_cast<int64_t>(*real);
  if (!std::in_range<Integer>(whole)) return std::nullopt;
  return static_cast<Integer>(whole);
}

std::optional<int> ToEnum(const JsonToken& token, const EnumDescriptor& type) {
  if (const auto* exact = type.FindValueByName(std::string(token.text))) return exact->number();
  const std::string lower = Lower(token.text);
  const std::optional<int> number = ToInteger<int>(token);
  for (int i = 0; i < type.value_count(); ++i) {
    const auto& value = *type.value(i);
    if (number == value.number() || Lower(value.name()) == lower) return value.number();
  }
  return std::nullopt;
}

std::optional<bool> ToBool(const JsonToken& token) {
  if (token.text != "true" && token.text != "false") return std::nullopt;
  return token.text == "true";
}

template <typename T>
using Setter = void (Reflection::*)(MessageReader::Message*, const Field*, T) const;

// Sets or appends to a field, if there is a value.
template <typename T>
bool Store(MessageReader::Message& message, const Field& field, std::optional<T> value,
           std::type_identity_t<Setter<T>> set, std::type_identity_t<Setter<T>> add) {
  if (!value) return false;
  const Setter<T> store = field.is_repeated() ? add : set;
  (message.GetReflection()->*store)(&message, &field, std::move(*value));
  return true;
}

bool StoreScalar(MessageReader::Message& message, const Field& field, const JsonToken& token) {
  using R = Reflection;
  switch (field.cpp_type()) {
    case Field::CPPTYPE_DOUBLE:
      return Store(message, field, ToReal<double>(token), &R::SetDouble, &R::AddDouble);
    case Field::CPPTYPE_FLOAT:
      return Store(message, field, ToReal<float>(token), &R::SetFloat, &R::AddFloat);
    case Field::CPPTYPE_INT32:
      return Store(message, field, ToInteger<int32_t>(token), &R::SetInt32, &R::AddInt32);
    case Field::CPPTYPE_INT64:
      return Store(message, field, ToInteger<int64_t>(token), &R::SetInt64, &R::AddInt64);
    case Field::CPPTYPE_UINT32:
      return Store(message, field, ToInteger<uint32_t>(token), &R::SetUInt32, &R::AddUInt32);
    case Field::CPPTYPE_UINT64:
      return Store(message, field, ToInteger<uint64_t>(token), &R::SetUInt64, &R::AddUInt64);
    case Field::CPPTYPE_BOOL:
      return Store(message, field, ToBool(token), &R::SetBool, &R::AddBool);
    case Field::CPPTYPE_ENUM:
      return Store(message, field, ToEnum(token, *field.enum_type()), &R::SetEnumValue,
                   &R::AddEnumValue);
    default: {
      std::string text(token.text);
      return token.kind == Kind::kString &&
             (field.type() != Field::TYPE_BYTES ||
              absl::Base64Unescape(std::string(token.text), &text)) &&
             Store(message, field, std::optional(text), &R::SetString, &R::AddString);
    }
  }
}

std::string DescribeType(const Field& field) {
  switch (field.cpp_type()) {
    case Field::CPPTYPE_DOUBLE:
    case Field::CPPTYPE_FLOAT:
      return "a finite number such as 12.5";
    case Field::CPPTYPE_BOOL:
      return "true or false";
    case Field::CPPTYPE_ENUM:
      return "a name such as " + Quoted(field.enum_type()->value(0)->name());
    case Field::CPPTYPE_STRING:
      return field.type() == Field::TYPE_BYTES ? "base64 in double quotes"
                                               : "text in double quotes";
    default:
      return fmt::format("a whole number that fits in {}", field.cpp_type_name());
  }
}

}  // namespace

Result<> MessageReader::Read(Message& message, const Field* field) {
  message.Clear();
  if (auto read = field ? ReadField(message, *field) : ReadObject(message); !read) return read;
  if (token().kind != Kind::kEnd) return Expected("the end of the text");
  return {};
}

template <typename ReadItem>
Result<> MessageReader::ReadItems(char open, char close, const ReadItem& read_item) {
  if (!token().Is(open)) return Expected(open == '{' ? "an object in { }" : "a list in [ ]");
  ++token_;
  while (!token().Is(close)) {
    if (auto read = read_item(); !read) return read;
  }
  ++token_;
  return {};
}

Result<> MessageReader::ReadObject(Message& message) {
  if (path_.size() > kMaxDepth) return Refuse(fmt::format("nested over {} deep", kMaxDepth));
  const bool is_asset = message.GetDescriptor() == v1::Asset::descriptor();
  if (is_asset) {
    asset_ = OpenAsset{token_, path_.size()};
    asset_lines_.push_back(token().line);
  }
  std::vector<const Field*> seen;
  Result<> read = ReadItems('{', '}', [&] { return ReadMember(message, seen); });
  if (is_asset) asset_.reset();
  return read;
}

Result<> MessageReader::ReadMember(Message& message, std::vector<const Field*>& seen) {
  if (token().kind != Kind::kString) return Expected("a field's name in double quotes");
  const Descriptor& type = *message.GetDescriptor();
  const Field* field = FindField(type, token().text);
  if (field == nullptr) {
    return Refuse(fmt::format("unknown field {}; {}", Quoted(token().text),
                              Suggest(token().text, FieldNames(type))));
  }
  if (std::find(seen.begin(), seen.end(), field) != seen.end()) {
    return Refuse(fmt::format("the field {} is given twice", Quoted(token().text)));
  }
  seen.push_back(field);
  ++token_;
  if (token().IsWord("null")) {
    ++token_;
    return {};
  }
  if (const auto* oneof = field->containing_oneof()) {
    if (const Field* other = message.GetReflection()->GetOneofFieldDescriptor(message, oneof)) {
      return Refuse(
          fmt::format("give only one of {} and {}", Quoted(other->name()), Quoted(field->name())));
    }
  }
  return ReadField(message, *field);
}

Result<> MessageReader::ReadField(Message& message, const Field& field) {
  path_.push_back({&field});
  Result<> read;
  if (field.is_map()) {
    read = ReadMap(message, field);
  } else if (field.is_repeated()) {
    read = ReadItems('[', ']', [&] {
      ++path_.back().index;
      return ReadValue(message, field);
    });
  } else {
    read = ReadValue(message, field);
  }
  path_.pop_back();
  return read;
}

Result<> MessageReader::ReadMap(Message& message, const Field& field) {
  std::set<std::string_view> keys;
  return ReadItems('{', '}', [&]() -> Result<> {
    path_.back().key.reset();
    if (token().kind != Kind::kString) return Expected("a key in double quotes");
    if (!keys.insert(token().text).second) {
      return Refuse(fmt::format("the key {} is given twice", Quoted(token().text)));
    }
    Message& entry = *message.GetReflection()->AddMessage(&message, &field);
    if (auto key = ReadScalar(entry, *field.message_type()->map_key()); !key) return key;
    path_.back().key = token().text;
    ++token_;
    return ReadValue(entry, *field.message_type()->map_value());
  });
}

Result<> MessageReader::ReadValue(Message& message, const Field& field) {
  if (field.cpp_type() == Field::CPPTYPE_MESSAGE) {
    const Reflection& reflection = *message.GetReflection();
    return ReadObject(field.is_repeated() ? *reflection.AddMessage(&message, &field)
                                          : *reflection.MutableMessage(&message, &field));
  }
  Result<> read = ReadScalar(message, field);
  if (read) ++token_;
  return read;
}

Result<> MessageReader::ReadScalar(Message& message, const Field& field) {
  const bool is_scalar = token().kind == Kind::kString || token().kind == Kind::kWord;
  if (is_scalar && StoreScalar(message, field, token())) return {};
  if (is_scalar && field.enum_type() != nullptr) {
    return Refuse(fmt::format("unknown value {}; {}", Quoted(token().text),
                              Suggest(token().text, ValueNames(*field.enum_type()))));
  }
  return Expected(DescribeType(field));
}

Failure MessageReader::Refuse(std::string_view problem) const {
  std::string place = fmt::format("line {}: ", token().line);
  size_t first_step = 0;
  // The name is looked up in the text, since it may come after the fault.
  const JsonToken* const name = asset_ ? FindJsonMember(asset_->start, "name") : nullptr;
  if (name != nullptr && name->kind == Kind::kString) {
    place += fmt::format("asset {}: ", Quoted(name->text));
    first_step = asset_->depth;
  }
  for (size_t i = first_step; i < path_.size(); ++i) {
    const Step& step = path_[i];
    place += step.field->name();
    if (step.index >= 0) place += fmt::format("[{}]", step.index);
    if (step.key) place += fmt::format("[{}]", Quoted(*step.key));
    place += i + 1 < path_.size() ? "." : ": ";
  }
  return InvalidArgument("{}{}", place, problem);
}

Failure MessageReader::Expected(std::string_view what) const {
  if (token().kind == Kind::kBroken) return Refuse(token().text);
  return Refuse(fmt::format("expected {}, got {}", what, Describe(token())));
}

Result<> ReadMessageJson(std::string_view text, google::protobuf::Message& message) {
  const JsonTokens tokens(text);
  return MessageReader(tokens).Read(message);
}

}  // namespace curvecast
