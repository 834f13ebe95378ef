#include "curvecast/client/formats/export/gltf_document.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

#include "curvecast/core/math/quaternion.h"

namespace curvecast {
namespace {

static_assert(std::endian::native == std::endian::little, "glTF data is written as it lies");

constexpr float kLargestFloat = std::numeric_limits<float>::max();

void AppendWord(size_t number, std::string& bytes) {
  for (int shift = 0; shift < 32; shift += 8) bytes += static_cast<char>(number >> shift);
}

}  // namespace

GltfDocument::GltfDocument() {
  root_["asset"] = {{"version", "2.0"}, {"generator", "Curvecast"}};
  root_["scene"] = Add("scenes", {{"nodes", Json::array()}});
}

size_t GltfDocument::Add(const char* list, Json item) {
  Json& items = root_[list];
  items.push_back(std::move(item));
  return items.size() - 1;
}

size_t GltfDocument::AddNode(Json node, std::optional<size_t> parent) {
  const size_t index = Add("nodes", std::move(node));
  (parent ? At("nodes", *parent)["children"] : At("scenes", 0)["nodes"]).push_back(index);
  return index;
}

void GltfDocument::UseExtension(const char* name) {
  Json& used = root_["extensionsUsed"];
  if (std::find(used.begin(), used.end(), name) == used.end()) used.push_back(name);
}

template <typename Number>
size_t GltfDocument::AddAccessor(std::span<const Number> numbers, size_t width, Target target) {
  constexpr const char* kTypes[] = {"SCALAR", "VEC2", "VEC3", "VEC4"};
  constexpr int kComponentType = std::is_same_v<Number, float> ? 5126 : 5125;
  Json view = {{"buffer", 0}, {"byteOffset", buffer_.size()}, {"byteLength", numbers.size_bytes()}};
  if (target != kNoTarget) view["target"] = target;
  buffer_.append(reinterpret_cast<const char*>(numbers.data()), numbers.size_bytes());

  std::vector<Number> least(numbers.begin(), numbers.begin() + width);
  std::vector<Number> greatest = least;
  for (size_t i = 0; i < numbers.size(); ++i) {
    least[i % width] = std::min(least[i % width], numbers[i]);
    greatest[i % width] = std::max(greatest[i % width], numbers[i]);
  }
  return Add("accessors", {{"bufferView", Add("bufferViews", std::move(view))},
                           {"componentType", kComponentType},
                           {"type", kTypes[width - 1]},
                           {"count", numbers.size() / width},
                           {"min", least},
                           {"max", greatest}});
}

size_t GltfDocument::AddFloats(std::span<const float> numbers, size_t width, Target target) {
  return AddAccessor(numbers, width, target);
}

size_t GltfDocument::AddIndices(std::span<const uint32_t> indices) {
  return AddAccessor(indices, 1, kIndices);
}

Result<std::string> GltfDocument::Bytes() const {
  if (!Has("nodes")) return InvalidArgument("a GLB file needs an animation or a ribbon");
  Json whole = root_;
  whole["buffers"].push_back({{"byteLength", buffer_.size()}});
  std::string json = whole.dump(-1, ' ', false, Json::error_handler_t::replace);
  json.append((4 - json.size() % 4) % 4, ' ');
  // The file has a header of 12 bytes, and each of its two chunks one of 8.
  const size_t size = 28 + json.size() + buffer_.size();
  if (size > std::numeric_limits<uint32_t>::max()) {
    return InvalidArgument("a GLB file holds less than 4 GiB, got {} bytes; bake fewer samples",
                           size);
  }
  std::string bytes = "glTF";
  bytes.reserve(size);
  for (const size_t word : {size_t{2}, size, json.size()}) AppendWord(word, bytes);
  bytes.append("JSON").append(json);
  AppendWord(buffer_.size(), bytes);
  bytes.append({'B', 'I', 'N', '\0'}).append(buffer_);
  return bytes;
}

Result<> CheckFitFloats(std::string_view name, std::span<const double> numbers) {
  for (const double number : numbers) {
    if (std::isnan(number) || std::abs(number) > kLargestFloat) {
      return InvalidArgument("{}: glTF holds 32-bit floats, and {} does not fit one", name, number);
    }
  }
  return {};
}

Result<std::vector<float>> GltfSeconds(std::span<const double> times_ms) {
  if (auto fit = CheckFitFloats("time_ms", times_ms); !fit) return Forward(fit);
  // Keeps a jump at time 0 clear of the subnormal floats, which players may flush to zero.
  constexpr float kEarliestSecondKey = 1e-7F;
  constexpr double kMostErrorMs = 1;
  const size_t count = times_ms.size();
  const double sign = times_ms[count - 1] < times_ms[0] ? -1 : 1;
  const auto elapsed_ms = [&](size_t i) { return std::abs(times_ms[i] - times_ms[0]); };
  std::vector<float> seconds;
  for (size_t i = 0; i < count; ++i) {
    if (i > 0 && sign * times_ms[i] < sign * times_ms[i - 1]) {
      return InvalidArgument("time_ms[{}]: must be in order, got {} after {}", i, times_ms[i],
                             times_ms[i - 1]);
    }
    seconds.push_back(static_cast<float>(elapsed_ms(i) / 1000));
  }
  // The later side of a jump owns the instant, so the earlier side gives way, except at 0.
  for (size_t i = count - 1; i > 1; --i) {
    seconds[i - 1] = std::min(seconds[i - 1], std::nextafter(seconds[i], 0.0F));
  }
  for (size_t i = 1; i < count; ++i) {
    const float next = std::nextafter(seconds[i - 1], kLargestFloat);
    seconds[i] = std::max({seconds[i], next, kEarliestSecondKey});
    if (std::abs(1000.0 * seconds[i] - elapsed_ms(i)) > kMostErrorMs) {
      return InvalidArgument(
          "time_ms[{}]: glTF's 32-bit times cannot place {} to within {} ms; bake a shorter range",
          i, times_ms[i], kMostErrorMs);
    }
  }
  return seconds;
}

std::vector<float> GltfQuaternions(std::span<const double> numbers) {
  std::vector<float> parts;
  Quaternion previous = {};
  for (size_t i = 0; i + 3 < numbers.size(); i += 4) {
    const Quaternion q =
        Normalized(Quaternion{numbers[i], numbers[i + 1], numbers[i + 2], numbers[i + 3]});
    previous = Dot(q, previous) < 0 ? q * -1.0 : q;
    for (const double part : previous.at) parts.push_back(static_cast<float>(part));
  }
  return parts;
}

}  // namespace curvecast
