#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "curvecast/core/result.h"

namespace curvecast {

class GlbSequenceWriter;
class GltfDocument;
class Snapshot;

namespace v1 {
class BakeJob;
class BakeRibbonsResponse;
class Samples;
}  // namespace v1

// Builds a binary glTF 2.0 file of animations and ribbons. Units and axes are kept: 2D lies in the
// XY plane, and 1D along X. A call that fails names the asset and adds nothing.
class GlbWriter {
 public:
  // What an animation's samples are of.
  enum class Kind {
    // `value` moves the node. `orientation` turns it, or else `heading` turns it about +Z.
    kMover,
    // `value` moves the node.
    kTrack,
    // `value` turns the node.
    kRotationTrack,
    // As kMover, for a perspective camera that looks along the orientation's +Z. It has the first
    // `fov`. If that changes, the animation's `extras.yfov` has one for each key.
    kCamera,
  };

  GlbWriter();
  ~GlbWriter();

  // Adds a node and an animation of it, both called `name`, with a linear key for each sample.
  // `samples` are all those of one asset, with `time_ms` rising or falling; the first is at 0 in
  // the file. Fails on a position of four values, or on numbers that floats cannot hold.
  [[nodiscard]] Result<> AddAnimation(std::string_view name, Kind kind, const v1::Samples& samples);

  // Adds one animation, called `name`, of that timed asset of `assets`, and returns how many keys
  // it has. It gets a sequence's nodes, or the one that a track drives. Keys are the tracks' own
  // where glTF holds them. Of `job`, only the range, the wrap and the density for the rest count.
  [[nodiscard]] Result<size_t> AddKeys(const Snapshot& assets, std::string_view name,
                                       const v1::BakeJob& job);

  // Adds a node and its mesh, both called `name`. `ribbon` is one whole job, its pieces merged.
  // Each channel is a vertex attribute such as _GRIP, and the mesh's `extras.channels` gives the
  // channel's name for each of those.
  [[nodiscard]] Result<> AddRibbon(std::string_view name, const v1::BakeRibbonsResponse& ribbon);

  // The file's bytes. Fails if nothing was added, or if they would pass the format's 4 GiB.
  [[nodiscard]] Result<std::string> Finish() const;

 private:
  std::unique_ptr<GltfDocument> document_;
  std::unique_ptr<GlbSequenceWriter> sequences_;
};

}  // namespace curvecast
