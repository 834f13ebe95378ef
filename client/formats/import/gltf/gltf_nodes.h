#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "curvecast/client/formats/import/documents/json_document.h"
#include "curvecast/v1/sequence.pb.h"

namespace curvecast {

// The items of the array that `object` has as `key`. Empty if it has none.
[[nodiscard]] const std::vector<JsonDocument>& GltfList(const JsonDocument& object,
                                                        std::string_view key);

// A folder name for each of `items`. Repeats are numbered among all of them, animated or not, so
// that animating one more node renames no track.
[[nodiscard]] std::vector<std::string> GltfFolderNames(const std::vector<JsonDocument>& items,
                                                       std::string_view noun);

// The nodes of a glTF document, which must outlive this, as one animation after another sees them.
// A bad transform, camera or child reads as absent, since no track depends on it.
class GltfNodes {
 public:
  explicit GltfNodes(const JsonDocument& root);

  // Turns to an animation, whose `extras.curvecast` is `own`. If that lists its nodes, only those
  // count for names and cameras.
  void Begin(const JsonDocument& own);

  // What a track's name has for the node, and what the track drives.
  [[nodiscard]] const std::string& FolderOf(size_t node) const { return folders_[node]; }
  [[nodiscard]] std::string NameOf(size_t node) const;

  // The first node that has this camera.
  [[nodiscard]] std::optional<size_t> NodeOfCamera(size_t camera) const;

  // Adds the `driven` nodes, the cameras, and the ancestors of both.
  void AddTo(v1::Sequence& sequence, const std::set<size_t>& driven) const;

 private:
  void Describe(size_t node, v1::SequenceNode& out) const;

  const JsonDocument& root_;
  const std::vector<JsonDocument>& nodes_;
  std::vector<std::string> folders_;
  std::vector<std::string> names_;
  std::vector<std::optional<size_t>> parents_;
  // The camera of each node that has one.
  std::map<size_t, size_t> cameras_;
  std::vector<size_t> listed_;
  std::set<size_t> is_listed_;
};

}  // namespace curvecast
