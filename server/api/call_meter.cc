#include "curvecast/server/api/call_meter.h"

#include <algorithm>
#include <new>

#include "curvecast/core/internal/stopped.h"

namespace curvecast {
namespace {

// A call that holds no more than this is always answered. Beyond it, draws are multiples of this.
constexpr size_t kGrainBytes = 256 << 10;

struct WorkEnded {
  Error why;
};

}  // namespace

Result<> CallMeter::Run(const std::function<Result<>()>& work) {
  try {
    const internal::MeterScope metered(this);
    return work();
  } catch (const WorkEnded& ended) {
    return Failure(ended.why);
  } catch (const std::bad_alloc&) {
    return Fail(ErrorCode::kResourceExhausted, "the server is out of memory");
  }
}

void CallMeter::BecomeBulk() {
  terms_.work = &ServerLimits::bulk_work;
  terms_.owner = [owner = terms_.owner()] { return owner; };
}

CallMeter::Terms CallMeter::TermsForHelper() {
  Terms terms = terms_;
  terms.cancelled = [] { return false; };
  return terms;
}

void CallMeter::CheckWork() {
  if (stopped() || (std::this_thread::get_id() == home_ && terms_.cancelled()))
    throw WorkEnded{Stopped().value()};
  if (auto ok = CheckLimit(terms_.limits, terms_.work, spent()); !ok) throw WorkEnded{ok.error()};
}

void CallMeter::CheckMemory() {
  if (closed_) return;
  const size_t wanted = held() / kGrainBytes * kGrainBytes;
  // A draw shrinks only by much, so that a loop does not go back and forth.
  if (wanted <= covered_ && wanted + 4 * kGrainBytes > covered_) return;
  if (auto ok = ResizeDraw(wanted); !ok) {
    // What is given back while the call unwinds must not end it again.
    closed_ = true;
    throw WorkEnded{ok.error()};
  }
}

Result<> CallMeter::ResizeDraw(size_t bytes) {
  if (!draw_) {
    const std::string owner = terms_.owner();
    // NOLINTNEXTLINE(modernize-make-unique): its members cannot be moved into place.
    draw_.reset(new Draw{{terms_.budget.all, owner}, {terms_.budget.queries, owner}});
  }
  auto ok = draw_->part.Resize(bytes - std::min(bytes, terms_.accounted_bytes + accounted()));
  if (ok) ok = draw_->all.Resize(bytes);
  if (ok) covered_ = bytes;
  return ok;
}

std::unique_ptr<CallMeter::Draw> CallMeter::HandOver(size_t bytes) {
  if (!draw_ || bytes < kGrainBytes) return nullptr;
  std::ignore = ResizeDraw(std::min(bytes, covered_));
  closed_ = true;
  return std::move(draw_);
}

}  // namespace curvecast
