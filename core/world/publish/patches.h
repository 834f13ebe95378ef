#pragma once

// Finds what an edit has changed in an asset's long list. A replica only applies the result.

#include <optional>

#include "curvecast/core/world/revisions/entry.h"

namespace curvecast {

// A put with nothing but `now` as a patch on `old`. Nothing if `old` is null or of another kind,
// either list is short, or over a quarter of the items are new.
[[nodiscard]] std::optional<v1::StoredAsset> PatchTo(const v1::Asset& now,
                                                     const v1::StoredAsset* old);
// The same with the rest of `now`.
[[nodiscard]] std::optional<v1::StoredAsset> PatchTo(const v1::StoredAsset& now,
                                                     const v1::StoredAsset* old);

// As SameSpec, but quick for a long list, given `patch`, which is PatchTo(now, &old).
[[nodiscard]] bool IsUnchanged(const v1::StoredAsset& old, const v1::Asset& now,
                               const std::optional<v1::StoredAsset>& patch);

// An entry that holds only such a patch, to be sent or stored. Where there is none, `now` itself.
[[nodiscard]] EntryPtr PatchOrWhole(const EntryPtr& now, const Entry* old);

// A copy of `spec` that shares with `old`, which may be null, the items that are unchanged. It is
// held on the meter, with the copies that a commit makes. `patch` is what PatchTo gives for the
// two.
[[nodiscard]] AssetVersion VersionAfter(const AssetVersion* old, const v1::Asset& spec,
                                        const std::optional<v1::StoredAsset>& patch);

// Turns `whole` into the version that `put` is, or is a patch for. Fails as CheckPatch does. It
// takes time by the change, and for each splice that alters the length, moves the pointers after
// it.
[[nodiscard]] Result<> ApplyInPlace(v1::StoredAsset put, v1::StoredAsset& whole);

}  // namespace curvecast
