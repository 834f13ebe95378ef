#include "curvecast/core/world/assets/known_fields.h"

#include <string>
#include <type_traits>
#include <typeinfo>

#include "curvecast/core/world/assets/any_message.h"
#include "curvecast/v1/fields.h"

namespace curvecast {
namespace {

enum class Scrutiny {
  kAll,
  // Not enum values, which each query checks itself, nor assets, which the compile checks.
  kRequestFields,
};

// Finds the first thing in a message that this version does not know.
class UnknownFinder {
 public:
  explicit UnknownFinder(Scrutiny scrutiny) : scrutiny_(scrutiny) {}

  template <typename M>
  void Search(const M& message) {
    if (std::is_same_v<M, v1::Asset> && scrutiny_ != Scrutiny::kAll) return;
    if (HasUnknownField(message)) return;
    VisitFields(message, [this](auto field, const auto& value, auto extra) {
      if (!found()) SearchField(field.name, value, extra);
    });
  }

  [[nodiscard]] Result<> Outcome() const {
    if (!found()) return {};
    return InvalidArgument("{}", std::string_view(problem_).substr(1));
  }

 private:
  using IsKnown = bool (*)(int);
  static constexpr int kNotRepeated = -1;

  [[nodiscard]] bool found() const { return !problem_.empty(); }

  bool HasUnknownField(const Message& message) {
    const auto number = FirstUnknownField(message);
    if (number)
      problem_ = fmt::format(".#{}: unknown field, perhaps from a newer version", *number);
    return number.has_value();
  }

  void CheckEnum(const char* name, int index, int value, IsKnown is_known) {
    if (scrutiny_ != Scrutiny::kAll || is_known(value)) return;
    problem_ = fmt::format(": unknown value {}", value);
    Locate(name, index);
  }

  template <typename Value, typename Extra>
  void SearchField(const char* name, const Value& value, Extra extra) {
    if constexpr (std::is_enum_v<Value>) {
      CheckEnum(name, kNotRepeated, value, extra);
    } else if constexpr (std::is_same_v<Extra, IsKnown>) {
      for (int i = 0; i < value.size() && !found(); ++i) CheckEnum(name, i, value[i], extra);
    } else if constexpr (std::is_base_of_v<Message, Value>) {
      Search(value);
      if (found()) Locate(name, kNotRepeated);
    } else {
      for (int i = 0; i < value.size(); ++i) {
        Search(value[i]);
        if (found()) return Locate(name, i);
      }
    }
  }

  void Locate(const char* name, int index) {
    problem_ = index == kNotRepeated ? fmt::format(".{}{}", name, problem_)
                                     : fmt::format(".{}[{}]{}", name, index, problem_);
  }

  Scrutiny scrutiny_;
  // The path grows at its front, with a dot before each field, as the search returns.
  std::string problem_;
};

template <typename M>
Result<> CheckKnown(const M& message, Scrutiny scrutiny) {
  UnknownFinder finder(scrutiny);
  finder.Search(message);
  return finder.Outcome();
}

template <typename... Requests>
struct AnyRequest {
  static Result<> Check(const Message& request) {
    UnknownFinder finder(Scrutiny::kRequestFields);
    const auto search_as = [&]<typename Request>(std::type_identity<Request>) {
      if (!AreOfOneType(request, Request::default_instance())) return false;
      finder.Search(static_cast<const Request&>(request));
      return true;
    };
    if ((search_as(std::type_identity<Requests>()) || ...)) return finder.Outcome();
    return Fail(ErrorCode::kInternal, "{} is not a request", std::string(request.GetTypeName()));
  }
};

}  // namespace

Result<> CheckAllKnown(const v1::Asset& spec) { return CheckKnown(spec, Scrutiny::kAll); }

Result<> CheckAllKnown(const v1::AssetState& state) { return CheckKnown(state, Scrutiny::kAll); }

Result<> CheckFieldsKnown(const Message& request) {
  return v1::EveryRequest<AnyRequest>::Check(request);
}

Result<> CheckFieldsKnown(const v1::Instance& instance) {
  return CheckKnown(instance, Scrutiny::kRequestFields);
}

}  // namespace curvecast
