// The part of View that answers the server's calls.

#include "curvecast/core/world/playback/view_state.h"
#include "curvecast/core/world/queries/table.h"

namespace curvecast {

Result<> View::Answer(const Message& request, Message& reply) const {
  return FindQuery(request)->answer({state_->history, {}, state_->rosters.get()}, request, reply);
}

Result<> View::Stream(const Message& request, const MessageSink& sink, int threads) const {
  return FindQuery(request)->stream({state_->history, {}, nullptr, threads}, request, sink);
}

}  // namespace curvecast
