#include "curvecast/server/catalog/cancellable.h"

namespace curvecast {

std::stop_source NewStopSource() { return {}; }

}  // namespace curvecast
