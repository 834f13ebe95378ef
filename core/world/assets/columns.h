#pragma once

#include <bit>
#include <cstdint>
#include <initializer_list>
#include <span>

#include "curvecast/core/internal/meter.h"
#include "curvecast/core/math/vec.h"
#include "curvecast/v1/samples.pb.h"

namespace curvecast {

using Column = v1::Samples::Column;

// A set of the columns of v1::Samples.
class ColumnSet {
 public:
  constexpr ColumnSet() = default;
  constexpr ColumnSet(std::initializer_list<Column> columns) {
    for (const Column column : columns) Add(column);
  }

  static constexpr ColumnSet All() { return FromBits(~uint64_t{0}); }

  constexpr void Add(Column column) { bits_ |= uint64_t{1} << column; }
  [[nodiscard]] constexpr bool Has(Column column) const { return (bits_ >> column & 1) != 0; }
  // About what so many samples take in memory.
  [[nodiscard]] constexpr size_t BytesOf(size_t samples, int dimensions) const {
    return samples * (std::popcount(bits_) * dimensions + 2) * sizeof(double);
  }
  friend constexpr bool operator==(ColumnSet, ColumnSet) = default;
  friend constexpr ColumnSet operator&(ColumnSet a, ColumnSet b) {
    return FromBits(a.bits_ & b.bits_);
  }

 private:
  static constexpr ColumnSet FromBits(uint64_t bits) {
    ColumnSet set;
    set.bits_ = bits;
    return set;
  }

  uint64_t bits_ = 0;
};

// The entries of a column, such as `Entries<Vec3>(samples.value())`.
template <BuiltInPoint T = double>
std::span<const T> Entries(const google::protobuf::RepeatedField<double>& column) {
  return {reinterpret_cast<const T*>(column.data()),
          static_cast<size_t>(column.size() / kDimensions<T>)};
}

// Makes `column` hold `count` entries of type T, which the caller must then write.
template <BuiltInPoint T>
std::span<T> Allocate(google::protobuf::RepeatedField<double>& column, size_t count) {
  const int numbers = static_cast<int>(count) * kDimensions<T>;
  column.Clear();
  if (numbers == 0) return {};
  column.Reserve(numbers);
  return {reinterpret_cast<T*>(column.AddNAlreadyReserved(numbers)), count};
}

// Makes `column` hold `entry(x)` for each x of `inputs`.
template <typename Input, typename Function>
void Fill(google::protobuf::RepeatedField<double>& column, std::span<Input> inputs,
          Function entry) {
  const auto entries = Allocate<std::invoke_result_t<Function, Input&>>(column, inputs.size());
  constexpr size_t kBetweenReports = 1024;
  for (size_t i = 0; i < inputs.size(); ++i) {
    if (i % kBetweenReports == kBetweenReports - 1) internal::Spend(kBetweenReports);
    entries[i] = entry(inputs[i]);
  }
}

}  // namespace curvecast
