#include "curvecast/tests/support/mutator.h"

#include <google/protobuf/descriptor.h>
#include <google/protobuf/reflection.h>

#include <cmath>

namespace curvecast {
namespace {

using google::protobuf::FieldDescriptor;
using google::protobuf::Message;
using google::protobuf::Reflection;

constexpr double kReals[] = {0,       -0.0,     1,      -1,     0.5,   3,        100,
                             -250,    1e4,      1e-9,   1e15,   -1e15, 1e99,     1e155,
                             1.7e308, -1.7e308, 5e-324, 1e-200, NAN,   HUGE_VAL, -HUGE_VAL};
constexpr uint64_t kIntegers[] = {0,          1,          2,          3,          7,    1000,
                                  0x7fffffff, 0x80000000, 0xffffffff, 1ULL << 53, -1ULL};

// Sets a field, or for a repeated one either adds to it or replaces the element `index`.
template <typename T>
void Put(Message& message, const FieldDescriptor* field, int index, T value,
         void (Reflection::*set)(Message*, const FieldDescriptor*, T) const) {
  const Reflection* reflection = message.GetReflection();
  if (!field->is_repeated()) return (reflection->*set)(&message, field, value);
  const auto list = reflection->GetMutableRepeatedFieldRef<T>(&message, field);
  index < list.size() ? list.Set(index, value) : list.Add(value);
}

}  // namespace

void Mutator::Mutate(Message& message, int depth) {
  const auto* type = message.GetDescriptor();
  const Reflection* reflection = message.GetReflection();
  if (type->field_count() == 0) return;
  // A change to what is there already more often gets past the first checks.
  std::vector<const FieldDescriptor*> present;
  reflection->ListFields(message, &present);
  const FieldDescriptor* field = !present.empty() && Below(3) > 0
                                     ? present[Below(present.size())]
                                     : type->field(Below(type->field_count()));
  if (Below(16) == 0) return reflection->ClearField(&message, field);
  if (field->message_type() == nullptr) return SetScalar(message, field);

  constexpr int kDeepest = 8;
  if (depth == kDeepest) return;
  if (!field->is_repeated()) return Mutate(*reflection->MutableMessage(&message, field), depth + 1);
  const int size = reflection->FieldSize(message, field);
  if (size > 0 && Below(6) > 0) {
    return Mutate(*reflection->MutableRepeatedMessage(&message, field, Below(size)), depth + 1);
  }
  Message* added = reflection->AddMessage(&message, field);
  if (size > 0) added->CopyFrom(reflection->GetRepeatedMessage(message, field, Below(size)));
  Mutate(*added, depth + 1);
}

void Mutator::SetScalar(Message& message, const FieldDescriptor* field) {
  const int size = field->is_repeated() ? message.GetReflection()->FieldSize(message, field) : 0;
  const int index = size > 0 && Below(6) > 0 ? Below(size) : size;
  const uint64_t integer = kIntegers[Below(std::size(kIntegers))];
  switch (field->cpp_type()) {
    case FieldDescriptor::CPPTYPE_DOUBLE:
      return Put(message, field, index, kReals[Below(std::size(kReals))], &Reflection::SetDouble);
    case FieldDescriptor::CPPTYPE_UINT64:
      return Put(message, field, index, integer, &Reflection::SetUInt64);
    case FieldDescriptor::CPPTYPE_UINT32:
      return Put<uint32_t>(message, field, index, integer, &Reflection::SetUInt32);
    case FieldDescriptor::CPPTYPE_INT32:
      return Put<int32_t>(message, field, index, integer, &Reflection::SetInt32);
    case FieldDescriptor::CPPTYPE_BOOL:
      return Put(message, field, index, Below(2) == 0, &Reflection::SetBool);
    case FieldDescriptor::CPPTYPE_ENUM:
      // Now and then one that does not exist.
      return Put(message, field, index, Below(field->enum_type()->value_count() + 3) - 1,
                 &Reflection::SetEnumValue);
    default:
      return Put<std::string>(message, field, index, words_[Below(words_.size())],
                              &Reflection::SetString);
  }
}

void Mutator::Damage(std::string& bytes) {
  if (bytes.empty()) return;
  const int place = Below(bytes.size());
  Below(4) == 0 ? bytes.resize(place) : void(bytes[place] = static_cast<char>(random_()));
}

}  // namespace curvecast
