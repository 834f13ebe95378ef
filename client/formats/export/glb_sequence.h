#pragma once

#include <map>
#include <string>

#include "curvecast/client/formats/export/gltf_document.h"
#include "curvecast/client/formats/export/keyed_sequence.h"

namespace curvecast {

// Writes sequences into a document, which must outlive it. Each is one animation. What glTF has no
// place for goes in that animation's `extras.curvecast`, as docs/exports.md describes.
class GlbSequenceWriter {
 public:
  explicit GlbSequenceWriter(GltfDocument& document) : document_(document) {}

  // As GlbWriter::AddKeys, but the error does not name the asset.
  [[nodiscard]] Result<size_t> Add(const Snapshot& assets, const Entry& entry,
                                   const v1::BakeJob& job);

 private:
  // The index in the file of each node.
  std::vector<size_t> AddNodes(const KeyedSequence& sequence);
  size_t AddNode(const KeyedSequence& sequence, int index, std::optional<size_t> parent,
                 size_t morph_targets);
  size_t AddMorphMesh(size_t morph_targets);

  GltfDocument& document_;
  // By all that there is to say of each, so that the clips of one rig share its nodes.
  std::map<std::string, size_t> nodes_;
};

}  // namespace curvecast
