#pragma once

#include <memory>
#include <mutex>
#include <string>

#include "curvecast/core/result.h"
#include "curvecast/core/world/name.h"
#include "curvecast/v1/commit.pb.h"

namespace curvecast {

class CompiledAsset;
class Entry;
using EntryPtr = std::shared_ptr<const Entry>;

// The assets that a mover is compiled from. Null where it names none, or that is missing.
struct Parts {
  EntryPtr spline;
  EntryPtr progress;
};

// One version of one asset in the catalog. Immutable: share it freely between threads.
class Entry {
 public:
  explicit Entry(v1::StoredAsset stored, Parts parts = {})
      : stored_(std::move(stored)), parts_(std::move(parts)) {}

  // The same spec, which is not compiled again, with another state.
  [[nodiscard]] std::shared_ptr<const Entry> WithState(v1::AssetState state) const;

  [[nodiscard]] const std::string& key() const { return stored_.spec().name(); }
  [[nodiscard]] const v1::StoredAsset& stored() const { return stored_; }
  [[nodiscard]] const v1::Asset& spec() const { return stored_.spec(); }
  [[nodiscard]] const v1::AssetState& state() const { return stored_.state(); }

  // The form that answers queries, or why there is none. The first call compiles it.
  [[nodiscard]] const Result<std::shared_ptr<const CompiledAsset>>& Compiled() const;

  // Fails with kFailedPrecondition if it does not compile. The server publishes no such asset, so
  // this one comes from a newer version.
  [[nodiscard]] Result<> Usable() const;

 private:
  v1::StoredAsset stored_;
  Parts parts_;
  mutable std::once_flag compile_once_;
  mutable Result<std::shared_ptr<const CompiledAsset>> compiled_;
};

// Checks everything about `spec` except its name, and compiles it. The error names the asset.
[[nodiscard]] Result<std::shared_ptr<const CompiledAsset>> Compile(const v1::Asset& spec,
                                                                   const Parts& parts);

// The name of that field of v1::Asset, or "unknown".
[[nodiscard]] std::string KindName(v1::Asset::KindCase kind);

// Bytes that are equal for equal messages, whatever the order of their maps.
[[nodiscard]] std::string CanonicalBytes(const google::protobuf::MessageLite& message);

// Whether two specs say the same, whatever the order of their labels.
[[nodiscard]] bool SameSpec(const v1::Asset& a, const v1::Asset& b);

}  // namespace curvecast
