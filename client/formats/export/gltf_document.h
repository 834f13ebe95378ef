#pragma once

#include <cstdint>
#include <nlohmann/json.hpp>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "curvecast/core/result.h"

namespace curvecast {

// The JSON and the one buffer of a GLB file that is being written.
class GltfDocument {
 public:
  using Json = nlohmann::ordered_json;

  // The kind of GPU buffer that an accessor is for.
  enum Target { kNoTarget = 0, kVertices = 34962, kIndices = 34963 };

  GltfDocument();

  // Adds `item` to the array `list` at the top of the document, and returns its index.
  size_t Add(const char* list, Json item);
  [[nodiscard]] Json& At(const char* list, size_t index) { return root_[list][index]; }
  [[nodiscard]] bool Has(const char* list) const { return root_.contains(list); }

  // Adds a node to the scene's top, or to `parent`.
  size_t AddNode(Json node, std::optional<size_t> parent = {});
  void UseExtension(const char* name);

  // Each stores entries of `width` numbers, 1 to 4, and returns the index of their accessor.
  size_t AddFloats(std::span<const float> numbers, size_t width, Target target = kNoTarget);
  size_t AddIndices(std::span<const uint32_t> indices);

  // Fails if it has no node, or if the bytes would pass the format's 4 GiB.
  [[nodiscard]] Result<std::string> Bytes() const;

 private:
  template <typename Number>
  size_t AddAccessor(std::span<const Number> numbers, size_t width, Target target);

  Json root_;
  std::string buffer_;
};

// Fails, naming `name`, for a number that no float holds.
[[nodiscard]] Result<> CheckFitFloats(std::string_view name, std::span<const double> numbers);

// Seconds from the first of `times_ms`, which rise or fall, as floats that rise strictly as glTF
// demands. Fails if that moves one by over a millisecond.
[[nodiscard]] Result<std::vector<float>> GltfSeconds(std::span<const double> times_ms);

// Quaternions at length 1, each on the side of the one before, for players that blend them per
// component.
[[nodiscard]] std::vector<float> GltfQuaternions(std::span<const double> numbers);

}  // namespace curvecast
