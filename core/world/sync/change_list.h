#pragma once

#include <map>
#include <string_view>

#include "curvecast/v1/commit.pb.h"

namespace curvecast {

// Changes by name. They are sorted as they are added, since a sort at the end could not pause. The
// names belong to others.
using ChangeList = std::multimap<std::string_view, v1::Change::Kind>;

// Requires one.
[[nodiscard]] inline v1::Change TakeFirstChange(ChangeList& changes) {
  v1::Change change;
  change.mutable_name()->assign(changes.begin()->first);
  change.set_kind(changes.begin()->second);
  changes.erase(changes.begin());
  return change;
}

}  // namespace curvecast
