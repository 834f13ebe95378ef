#include "curvecast/server/catalog/announcer.h"

#include <algorithm>
#include <chrono>

namespace curvecast {

Announcer::Listener::Listener(Announcer& announcer, const Scope& scope)
    : announcer_(announcer), scope_(scope) {
  const std::lock_guard lock(announcer_.mutex_);
  known_after_ = announcer_.announced_;
  for (const std::string& prefix : scope_.prefixes()) announcer_.by_prefix_[prefix].insert(this);
}

Announcer::Listener::~Listener() {
  const std::lock_guard lock(announcer_.mutex_);
  for (const std::string& prefix : scope_.prefixes()) {
    const auto listeners = announcer_.by_prefix_.find(prefix);
    listeners->second.erase(this);
    if (listeners->second.empty()) announcer_.by_prefix_.erase(listeners);
  }
}

uint64_t Announcer::Listener::QuietUntil(uint64_t revision) {
  const std::lock_guard lock(announcer_.mutex_);
  if (revision < known_after_) return revision;
  const auto next = std::ranges::upper_bound(touching_, revision);
  return next == touching_.end() ? std::max(revision, announcer_.announced_) : *next - 1;
}

Result<bool> Announcer::Listener::Await(uint64_t revision, double timeout_ms) {
  std::unique_lock lock(announcer_.mutex_);
  const bool news =
      woken_.wait_for(lock, std::chrono::duration<double, std::milli>(timeout_ms), [&] {
        return announcer_.ended_ ||
               (touching_.empty() ? known_after_ : touching_.back()) > revision;
      });
  if (announcer_.ended_) return Fail(ErrorCode::kUnavailable, "the server is stopping");
  return news;
}

void Announcer::Gather(const Step& step, const std::string& name, std::set<std::string>& seen,
                       std::set<Listener*>& concerned) const {
  ForEachFolderOf(name, [&](std::string_view folder) {
    const auto listeners = by_prefix_.find(folder);
    if (listeners == by_prefix_.end() || !seen.emplace(folder).second) return;
    concerned.insert(listeners->second.begin(), listeners->second.end());
  });
  for (const SnapshotPtr& snapshot : {step.before, step.after}) {
    snapshot->ForEachReferrer(name, [&](const EntryPtr& referrer) {
      if (seen.size() < by_prefix_.size()) Gather(step, referrer->key(), seen, concerned);
      return true;
    });
  }
}

void Announcer::Announce(const Timeline& timeline) {
  // A watcher that is further behind finds the rest out for itself.
  constexpr size_t kMostRemembered = 64;
  const uint64_t newest = timeline.newest()->revision();
  const std::lock_guard lock(mutex_);
  if (by_prefix_.empty()) announced_ = newest;
  while (announced_ != newest) {
    const auto step = announced_ < newest ? timeline.StepTo(announced_ + 1) : std::nullopt;
    announced_ = step ? announced_ + 1 : newest;
    std::set<Listener*> concerned;
    std::set<std::string> seen;
    bool all = !step;
    for (const v1::Change& change : (step ? step->after : timeline.newest())->header().changes()) {
      all = all || change.name() == kMainClock;
      if (all || seen.size() == by_prefix_.size()) break;
      Gather(*step, change.name(), seen, concerned);
    }
    for (auto listeners = by_prefix_.begin(); all && listeners != by_prefix_.end(); ++listeners)
      concerned.insert(listeners->second.begin(), listeners->second.end());

    for (Listener* listener : concerned) {
      if (!step || listener->touching_.size() == kMostRemembered) {
        listener->known_after_ = step ? listener->touching_.front() : newest;
        step ? listener->touching_.pop_front() : listener->touching_.clear();
      }
      if (step) listener->touching_.push_back(announced_);
      listener->woken_.notify_one();
    }
  }
}

void Announcer::End() {
  const std::lock_guard lock(mutex_);
  ended_ = true;
  for (const auto& [prefix, listeners] : by_prefix_) {
    for (Listener* listener : listeners) listener->woken_.notify_one();
  }
}

}  // namespace curvecast
