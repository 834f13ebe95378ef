#include "curvecast/client/c/columns.h"

#include <algorithm>

#include "curvecast/client/c/boundary.h"

namespace curvecast::c {

Result<> CheckNumberType(int32_t type) {
  if (type == CURVECAST_DOUBLES || type == CURVECAST_FLOATS) return {};
  return InvalidArgument("type: must be CURVECAST_DOUBLES or CURVECAST_FLOATS, got {}", type);
}

Result<> CheckColumns(const curvecast_columns* out, size_t rows) {
  if (out == nullptr) return IsNull("out");
  if (auto ok = CheckNumberType(out->type); !ok) return ok;
  if (out->dimensions < 1 || out->dimensions > 4)
    return InvalidArgument("dimensions: must be from 1 to 4, got {}", out->dimensions);
  if (rows > out->capacity) return TooShort("out", rows, out->capacity);
  return {};
}

bool WantsOnlyPositions(const curvecast_columns& out) {
  return out.velocity == nullptr && out.direction == nullptr && out.heading == nullptr &&
         out.orientation == nullptr && out.distance == nullptr && out.travelled == nullptr &&
         out.done == nullptr;
}

void PutNumbers(int32_t type, void* array, size_t first, std::span<const double> numbers) {
  if (array == nullptr) return;
  if (type == CURVECAST_DOUBLES) {
    std::ranges::copy(numbers, static_cast<double*>(array) + first);
    return;
  }
  float* to = static_cast<float*>(array) + first;
  size_t i = 0;
  // The build keeps the compiler from making vector code of its own accord.
  using Doubles [[gnu::vector_size(32), gnu::aligned(8), gnu::may_alias]] = double;
  using Floats [[gnu::vector_size(16), gnu::aligned(4), gnu::may_alias]] = float;
  for (; i + 4 <= numbers.size(); i += 4) {
    *reinterpret_cast<Floats*>(to + i) =
        __builtin_convertvector(*reinterpret_cast<const Doubles*>(&numbers[i]), Floats);
  }
  for (; i < numbers.size(); ++i) to[i] = static_cast<float>(numbers[i]);
}

void PutRow(const curvecast_columns& out, size_t row, const Reading& reading) {
  const auto put = [&](void* array, const double* numbers, size_t size) {
    if (array == nullptr) return;
    for (size_t i = 0; i < size; ++i) {
      if (out.type == CURVECAST_DOUBLES) {
        static_cast<double*>(array)[row * size + i] = numbers[i];
      } else {
        static_cast<float*>(array)[row * size + i] = static_cast<float>(numbers[i]);
      }
    }
  };
  put(out.position, reading.position.at.data(), out.dimensions);
  put(out.velocity, reading.velocity.at.data(), out.dimensions);
  put(out.direction, reading.direction.at.data(), out.dimensions);
  put(out.heading, &reading.heading, 1);
  put(out.orientation, reading.orientation.at.data(), 4);
  put(out.distance, &reading.distance, 1);
  put(out.travelled, &reading.travelled, 1);
  if (out.done != nullptr) out.done[row] = reading.done ? 1 : 0;
}

}  // namespace curvecast::c
