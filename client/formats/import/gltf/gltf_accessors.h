#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "curvecast/client/formats/import/documents/json_document.h"
#include "curvecast/client/formats/import/source_file.h"
#include "curvecast/core/result.h"

namespace curvecast {

// The unsigned number in up to four `bytes`.
[[nodiscard]] uint32_t LittleEndian(std::string_view bytes);

// The index that `object` has as `key`, which must be that of an item of the array `list`.
[[nodiscard]] Result<size_t> GltfIndex(const JsonDocument& object, std::string_view key,
                                       const JsonDocument& list);

// Reads the numbers behind the accessors of a glTF document, loading only the buffers that they
// need. Every offset and count is checked, and an error names the object at fault.
class GltfAccessors {
 public:
  // `binary_chunk` is that of a GLB file. Side buffers are found from `path`. `root` and the chunk
  // must outlive this.
  GltfAccessors(const JsonDocument& root, std::optional<std::string_view> binary_chunk,
                FilePath path);

  // All the finite numbers of the accessor that `owner` has as `key`, with sparse ones in place and
  // normalised ones scaled. Fails unless it is a SCALAR or a VECn of `width` numbers.
  [[nodiscard]] Result<std::vector<double>> Read(const JsonDocument& owner, std::string_view key,
                                                 size_t width);

 private:
  struct Layout;

  Result<std::vector<double>> ReadAccessor(const JsonDocument& accessor, size_t width);
  Result<> ApplySparse(const JsonDocument& sparse, Layout layout, std::vector<double>& numbers);
  Result<std::vector<double>> ReadView(const JsonDocument& owner, const Layout& layout);
  Result<std::string_view> ViewBytes(const JsonDocument& view);
  Result<std::string_view> BufferBytes(size_t index);

  const JsonDocument& root_;
  std::optional<std::string_view> binary_chunk_;
  FilePath path_;
  std::map<std::string, std::string> loaded_by_uri_;
  std::map<size_t, std::string_view> buffers_;
  size_t numbers_read_ = 0;
};

}  // namespace curvecast
