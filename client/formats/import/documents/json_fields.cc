#include "curvecast/client/formats/import/documents/json_fields.h"

#include <cmath>
#include <nlohmann/json.hpp>

#include "curvecast/client/formats/text/text.h"
#include "curvecast/core/world/assets/name.h"

namespace curvecast {

std::optional<double> NumberIn(const JsonDocument& value) {
  if (value.is_number()) return value.get<double>();
  if (value.is_string()) return ParseDecimal(Trim(value.get_ref<const std::string&>()));
  return std::nullopt;
}

std::string Shown(const JsonDocument& value) {
  if (value.is_null()) return "nothing";
  if (value.is_number()) return fmt::format("{}", value.get<double>());
  if (value.is_string()) return Quoted(value.get_ref<const std::string&>());
  return fmt::format("a JSON {}", value.type_name());
}

std::string_view TextOf(const JsonDocument& object, std::string_view key) {
  const JsonDocument& value = MemberOf(object, key);
  if (!value.is_string()) return {};
  return value.get_ref<const std::string&>();
}

Result<double> NumberOrZero(const JsonDocument& object, std::string_view key) {
  const JsonDocument& value = MemberOf(object, key);
  if (value.is_null()) return 0.0;
  if (const std::optional<double> number = NumberIn(value)) return *number;
  return InvalidArgument("{}: must be a finite number, got {}", key, Shown(value));
}

Result<int> IndexOf(const JsonDocument& object, std::string_view key) {
  const JsonDocument& value = MemberOf(object, key);
  const double number = NumberIn(value).value_or(-1);
  if (number >= 0 && number <= 1e9 && number == std::floor(number)) return static_cast<int>(number);
  return InvalidArgument("{}: must be a whole number from 0 to a billion, got {}", key,
                         Shown(value));
}

}  // namespace curvecast
