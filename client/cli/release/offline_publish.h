#pragma once

#include "curvecast/client/cli/input/asset_files.h"
#include "curvecast/v1/pack.pb.h"

// The checks of a publish, made with no server. A refusal names the file and the line.
namespace curvecast::cli {

// The pack of a new catalog to which `files` have been published. It depends on nothing but the
// assets and this program's evaluator version.
[[nodiscard]] Result<v1::Pack> BuildPack(const AssetFiles& files);

// For assets that may be built on others in some catalog: checks all that can be known without it,
// and prints a note about the rest. A missing asset is a fault only if the reference starts with
// "./", unless the files are `partial`.
[[nodiscard]] Result<> CheckWithoutCatalog(const AssetFiles& files, bool partial);

}  // namespace curvecast::cli
