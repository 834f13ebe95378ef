#pragma once

#include "curvecast/core/world/assets/kind.h"

namespace curvecast {

extern const AssetKind kSequenceKind;

// Fails, naming the field under `drives`, for a name that is too long.
[[nodiscard]] Result<> CheckBinding(const v1::Binding& binding);

// What a clip drives: its own `drives`, and else what `played`, its asset, says.
[[nodiscard]] v1::Binding BindingOf(const v1::Clip& clip, const v1::Asset& played);

}  // namespace curvecast
