#include "curvecast/client/formats/import/gltf/gltf_accessors.h"

#include <absl/strings/escaping.h>

#include <algorithm>
#include <bit>
#include <charconv>
#include <cmath>
#include <cstdint>
#include <nlohmann/json.hpp>

#include "curvecast/client/formats/import/documents/json_fields.h"
#include "curvecast/client/formats/text/text.h"
#include "curvecast/core/internal/meter.h"
#include "curvecast/core/world/assets/name.h"
#include "curvecast/v1/track.pb.h"

namespace curvecast {
namespace {

// A sparse accessor, or one that many channels share, can describe far more than its file holds.
constexpr size_t kMostNumbers = 30'000'000;

enum ComponentType {
  kByte = 5120,
  kUnsignedByte = 5121,
  kShort = 5122,
  kUnsignedShort = 5123,
  kUnsignedInt = 5125,
  kFloat = 5126,
};

// Small enough that a sum of offsets and a stride times a count cannot overflow.
Result<size_t> Whole(const JsonDocument& object, std::string_view key,
                     std::optional<size_t> fallback = std::nullopt) {
  const JsonDocument& member = MemberOf(object, key);
  if (member.is_null() && fallback) return *fallback;
  if (!member.is_number()) {
    return InvalidArgument("{}: must be a number, got {}", key,
                           member.is_null() ? "none" : member.type_name());
  }
  const double number = member.get<double>();
  if (number < 0 || number > UINT32_MAX || number != std::floor(number)) {
    return InvalidArgument("{}: must be a whole number from 0 to {}, got {}", key, UINT32_MAX,
                           number);
  }
  return static_cast<size_t>(number);
}

Result<ComponentType> ComponentTypeOf(const JsonDocument& object) {
  const Result<size_t> code = Whole(object, "componentType");
  if (!code) return Forward(code);
  if (*code < kByte || *code > kFloat || *code == kUnsignedInt - 1) {
    return InvalidArgument("componentType: must be one that glTF defines, got {}", *code);
  }
  return static_cast<ComponentType>(*code);
}

size_t SizeOf(ComponentType type) {
  return type <= kUnsignedByte ? 1 : type <= kUnsignedShort ? 2 : 4;
}

double Decode(std::string_view bytes, ComponentType type, bool normalized) {
  const uint32_t bits = LittleEndian(bytes);
  if (type == kFloat) return std::bit_cast<float>(bits);
  const double range = std::ldexp(1.0, 8 * static_cast<int>(bytes.size()));
  if (type != kByte && type != kShort) return normalized ? bits / (range - 1) : bits;
  const double number = bits < range / 2 ? bits : bits - range;
  return normalized ? std::max(number / (range / 2 - 1), -1.0) : number;
}

// A "%" without two hex digits stays, since some exporters do not escape names at all.
std::string PercentDecoded(std::string_view uri) {
  std::string text;
  for (size_t i = 0; i < uri.size(); ++i) {
    unsigned byte = 0;
    const char* at = uri.data() + i;
    const bool is_escape =
        *at == '%' && i + 2 < uri.size() && std::from_chars(at + 1, at + 3, byte, 16).ptr == at + 3;
    text += is_escape ? static_cast<char>(byte) : *at;
    if (is_escape) i += 2;
  }
  return text;
}

Result<std::string> LoadUri(std::string_view uri, const FilePath& path) {
  if (Lower(uri.substr(0, 5)) == "data:") {
    constexpr std::string_view kMark = ";base64,";
    const size_t mark = uri.find(kMark);
    std::string bytes;
    if (mark == std::string_view::npos ||
        !absl::Base64Unescape(PercentDecoded(uri.substr(mark + kMark.size())), &bytes)) {
      return InvalidArgument("uri: the embedded data is not valid base64");
    }
    return bytes;
  }
  const std::string name = PercentDecoded(uri);
  const bool has_scheme = uri.find(':') < uri.find('/');
  if (has_scheme || name.find_first_of("/\\") == 0 || name.find('\0') != std::string::npos) {
    return InvalidArgument("uri: must be embedded data or a path relative to the file, got {}",
                           Quoted(uri));
  }
  Result<std::string> bytes = ReadSideFile(SideFilePath(path, name));
  if (!bytes) return Forward(bytes, Quoted(name));
  return bytes;
}

bool IsCompressed(const JsonDocument& view) {
  const JsonDocument& extensions = MemberOf(view, "extensions");
  return MemberOf(extensions, "EXT_meshopt_compression").is_object() ||
         MemberOf(extensions, "KHR_meshopt_compression").is_object();
}

}  // namespace

uint32_t LittleEndian(std::string_view bytes) {
  uint32_t number = 0;
  for (size_t i = bytes.size(); i-- > 0;) number = number << 8U | static_cast<uint8_t>(bytes[i]);
  return number;
}

Result<size_t> GltfIndex(const JsonDocument& object, std::string_view key,
                         const JsonDocument& list) {
  Result<size_t> index = Whole(object, key);
  const size_t count = list.is_array() ? list.size() : 0;
  if (!index || *index < count) return index;
  return InvalidArgument("{}: must be one of the {} in the file, got index {}", key, count, *index);
}

struct GltfAccessors::Layout {
  size_t count = 0;
  size_t width = 1;
  ComponentType type = kFloat;
  bool normalized = false;
};

GltfAccessors::GltfAccessors(const JsonDocument& root, std::optional<std::string_view> binary_chunk,
                             FilePath path)
    : root_(root), binary_chunk_(binary_chunk), path_(std::move(path)) {}

Result<std::vector<double>> GltfAccessors::Read(const JsonDocument& owner, std::string_view key,
                                                size_t width) {
  const JsonDocument& accessors = MemberOf(root_, "accessors");
  const Result<size_t> index = GltfIndex(owner, key, accessors);
  if (!index) return Forward(index);
  Result<std::vector<double>> numbers = ReadAccessor(accessors[*index], width);
  if (!numbers) return Forward(numbers, fmt::format("{}: accessors[{}]", key, *index));
  return numbers;
}

Result<std::vector<double>> GltfAccessors::ReadAccessor(const JsonDocument& accessor,
                                                        size_t width) {
  const std::string wanted = width == 1 ? "SCALAR" : fmt::format("VEC{}", width);
  if (const std::string_view shape = TextOf(accessor, "type"); shape != wanted) {
    return InvalidArgument("type: must be {}, got {}", wanted, Quoted(shape));
  }
  const Result<ComponentType> type = ComponentTypeOf(accessor);
  if (!type) return Forward(type);
  const Result<size_t> count = Whole(accessor, "count");
  if (!count) return Forward(count);
  numbers_read_ += *count * width;
  if (numbers_read_ > kMostNumbers) {
    return InvalidArgument("count: {} takes the file's animations past the limit of {} numbers",
                           *count, kMostNumbers);
  }
  // A key has a time and at least one value, and so is counted at least twice.
  internal::Hold(*count * (width * sizeof(double) + sizeof(v1::Key)));
  const JsonDocument& normalized = MemberOf(accessor, "normalized");
  const Layout layout = {*count, width, *type, normalized.is_boolean() && normalized.get<bool>()};
  Result<std::vector<double>> numbers = MemberOf(accessor, "bufferView").is_null()
                                            ? std::vector<double>(*count * width)
                                            : ReadView(accessor, layout);
  if (!numbers) return numbers;
  if (const JsonDocument& sparse = MemberOf(accessor, "sparse"); !sparse.is_null()) {
    const Result<> applied = ApplySparse(sparse, layout, *numbers);
    if (!applied) return Forward(applied, "sparse");
  }
  for (size_t i = 0; i < numbers->size(); ++i) {
    if (std::isfinite((*numbers)[i])) continue;
    return InvalidArgument("element {}: must be finite, got {}", i / width, (*numbers)[i]);
  }
  return numbers;
}

Result<> GltfAccessors::ApplySparse(const JsonDocument& sparse, Layout layout,
                                    std::vector<double>& numbers) {
  const size_t elements = layout.count;
  const Result<size_t> count = Whole(sparse, "count");
  if (!count) return Forward(count);
  if (*count > elements) {
    return InvalidArgument("count: must be at most the accessor's {}, got {}", elements, *count);
  }
  const JsonDocument& where = MemberOf(sparse, "indices");
  const Result<ComponentType> type = ComponentTypeOf(where);
  if (!type) return Forward(type, "indices");
  if (*type != kUnsignedByte && *type != kUnsignedShort && *type != kUnsignedInt) {
    return InvalidArgument("indices: componentType: must be unsigned, got {}",
                           static_cast<int>(*type));
  }
  const Result<std::vector<double>> indices = ReadView(where, {.count = *count, .type = *type});
  if (!indices) return Forward(indices, "indices");
  layout.count = *count;
  const Result<std::vector<double>> values = ReadView(MemberOf(sparse, "values"), layout);
  if (!values) return Forward(values, "values");
  for (size_t i = 0; i < *count; ++i) {
    const auto index = static_cast<size_t>((*indices)[i]);
    if (index >= elements || (i > 0 && (*indices)[i] <= (*indices)[i - 1])) {
      return InvalidArgument("indices[{}]: must rise and stay below {}, got {}", i, elements,
                             index);
    }
    std::copy_n(&(*values)[i * layout.width], layout.width, &numbers[index * layout.width]);
  }
  return {};
}

Result<std::vector<double>> GltfAccessors::ReadView(const JsonDocument& owner,
                                                    const Layout& layout) {
  const JsonDocument& views = MemberOf(root_, "bufferViews");
  const Result<size_t> index = GltfIndex(owner, "bufferView", views);
  if (!index) return Forward(index);
  const Result<size_t> offset = Whole(owner, "byteOffset", 0);
  if (!offset) return Forward(offset);
  const std::string name = fmt::format("bufferViews[{}]", *index);
  const Result<std::string_view> bytes = ViewBytes(views[*index]);
  if (!bytes) return Forward(bytes, name);

  // glTF forbids a stride here, but some exporters write one.
  const Result<size_t> given_stride = Whole(views[*index], "byteStride", 0);
  if (!given_stride) return Forward(given_stride, name);
  const size_t size = SizeOf(layout.type);
  const size_t element = size * layout.width;
  const size_t stride = *given_stride == 0 ? element : *given_stride;
  if (stride < element) {
    return InvalidArgument("{}: byteStride: must be at least {}, got {}", name, element, stride);
  }
  const size_t end = layout.count == 0 ? 0 : *offset + (layout.count - 1) * stride + element;
  if (end > bytes->size()) {
    return InvalidArgument("needs {} bytes of {}, which has {}", end, name, bytes->size());
  }
  std::vector<double> numbers(layout.count * layout.width);
  for (size_t i = 0; i < numbers.size(); ++i) {
    const size_t at = *offset + i / layout.width * stride + i % layout.width * size;
    numbers[i] = Decode(bytes->substr(at, size), layout.type, layout.normalized);
  }
  return numbers;
}

Result<std::string_view> GltfAccessors::ViewBytes(const JsonDocument& view) {
  const Result<size_t> index = GltfIndex(view, "buffer", MemberOf(root_, "buffers"));
  if (!index) return Forward(index);
  const Result<size_t> offset = Whole(view, "byteOffset", 0);
  if (!offset) return Forward(offset);
  const Result<size_t> length = Whole(view, "byteLength");
  if (!length) return Forward(length);
  const Result<std::string_view> buffer = BufferBytes(*index);
  // A compressed view's own buffer is an uncompressed fallback, which is usually left out.
  if (!buffer && IsCompressed(view)) {
    return InvalidArgument("meshopt compression is not supported; export without it");
  }
  if (!buffer) return Forward(buffer, fmt::format("buffers[{}]", *index));
  if (*offset + *length > buffer->size()) {
    return InvalidArgument("needs {} bytes of buffers[{}], which has {}", *offset + *length, *index,
                           buffer->size());
  }
  return buffer->substr(*offset, *length);
}

Result<std::string_view> GltfAccessors::BufferBytes(size_t index) {
  if (const auto found = buffers_.find(index); found != buffers_.end()) return found->second;
  const std::string uri(TextOf(MemberOf(root_, "buffers")[index], "uri"));
  if (uri.empty()) {
    if (index == 0 && binary_chunk_) return *binary_chunk_;
    return InvalidArgument("has no uri, and is not the binary chunk of a GLB file");
  }
  if (!loaded_by_uri_.contains(uri)) {
    Result<std::string> bytes = LoadUri(uri, path_);
    if (!bytes) return Forward(bytes);
    loaded_by_uri_[uri] = std::move(*bytes);
  }
  return buffers_[index] = loaded_by_uri_[uri];
}

}  // namespace curvecast
