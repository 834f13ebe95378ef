#include "curvecast/core/world/revisions/entry.h"

#include "curvecast/core/internal/meter.h"
#include "curvecast/core/internal/small_code.h"
#include "curvecast/core/world/assets/any_message.h"
#include "curvecast/core/world/assets/known_fields.h"

namespace curvecast {

namespace {

const Entry* PartNamed(const Parts& parts, const std::string& name) {
  const auto found = std::ranges::lower_bound(parts, name, {}, &Entry::key);
  return found != parts.end() && (*found)->key() == name ? found->get() : nullptr;
}

}  // namespace

Entry::Entry(AssetVersion version, Parts parts, Keeper keeper)
    : version_(std::move(version)),
      references_(ReferencesOf(spec())),
      parts_(std::move(parts)),
      keeper_(keeper) {
  Begin();
}

Entry::Entry(AssetVersion version, std::vector<Reference> references, Parts parts, Keeper keeper,
             const Entry* earlier)
    : version_(std::move(version)),
      references_(std::move(references)),
      parts_(std::move(parts)),
      keeper_(keeper) {
  if (earlier != nullptr && earlier->is_compiled_ && earlier->compiled_)
    earlier_ = *earlier->compiled_;
  Begin();
}

// A long line of junctions would otherwise be freed by as deep a recursion.
Entry::~Entry() {
  while (!parts_.empty()) {
    const EntryPtr part = std::move(parts_.back());
    parts_.pop_back();
    if (part.use_count() > 1) continue;
    // Taking a share and dropping it orders this after what its other owners did.
    EntryPtr(part).reset();
    Parts& own = const_cast<Entry&>(*part).parts_;
    parts_.insert(parts_.end(), std::move_iterator(own.begin()), std::move_iterator(own.end()));
    own.clear();
  }
}

void Entry::Begin() {
  clock_name_ = ClockOf(spec(), parts_);
  if (const Entry* leader = spec().has_mover() ? PacerOf(spec(), parts_) : nullptr)
    leader_name_ = leader->leader_name_.empty() ? leader->key() : leader->leader_name_;
  if (keeper_ == Keeper::kCatalog || internal::Meter::Current() == nullptr) return;
  internal::HeldMemory memory;
  const size_t bytes = MemoryOf(stored());
  internal::Hold(sizeof(Entry) + bytes);
  internal::Spend(20 + bytes / 40);
  lease_ = memory.Lease();
}

void Entry::CompileParts() const {
  struct Visit {
    const Entry* entry;
    size_t next_part;
  };
  std::vector<Visit> path = {{this, 0}};
  while (true) {
    Visit& visit = path.back();
    if (visit.next_part < visit.entry->parts_.size()) {
      const Entry& part = *visit.entry->parts_[visit.next_part++];
      if (!part.is_compiled_) path.push_back({&part, 0});
      continue;
    }
    if (path.size() == 1) return;
    std::ignore = visit.entry->Compiled();
    path.pop_back();
  }
}

Result<AssetPtr> Entry::CompileNow() const {
  if (!parts_.empty()) CompileParts();
  const auto known = CheckAllKnown(state());
  return known ? Compile(spec(), FinderOf(parts_), earlier_.lock())
               : Forward(known, AssetLabel(key()) + ": state");
}

const Result<AssetPtr>& Entry::Compiled() const {
  if (is_compiled_) return compiled_;
  if (keeper_ != Keeper::kCatalog) {
    // Callers may race, so that none waits for another or is ended by another's meter.
    internal::HeldMemory memory;
    auto compiled = CompileNow();
    std::call_once(compile_once_, [&] {
      compiled_ = std::move(compiled);
      compiled_lease_ = memory.Lease();
      is_compiled_ = true;
    });
    return compiled_;
  }
  const internal::MeterScope unmetered(nullptr);
  const auto keep = [this](Result<AssetPtr> compiled) {
    compiled_ = std::move(compiled);
    is_compiled_ = true;
  };
  if (!internal::kSmallCode && internal::MayPause()) {
    // A query must not wait for a thread of low priority, so it may compile the same beside it.
    std::call_once(slow_compile_once_, [&] { std::call_once(compile_once_, keep, CompileNow()); });
  } else {
    std::call_once(compile_once_, [&] { keep(CompileNow()); });
  }
  return compiled_;
}

const Result<AssetPtr>& Entry::CompiledForCaller() const {
  if (!is_compiled_) compiled_ = CompileNow();
  is_compiled_ = true;
  return compiled_;
}

Result<> Entry::Usable() const {
  if (Compiled()) return {};
  return Failure(Error{ErrorCode::kFailedPrecondition, Compiled().error().message});
}

EntryPtr Entry::With(const std::function<void(v1::StoredAsset&)>& change) const {
  auto entry = std::make_shared<Entry>(version_.Shared(), references_, Parts(), Keeper::kCatalog);
  entry->clock_name_ = clock_name_;
  entry->leader_name_ = leader_name_;
  change(entry->version_.stored());
  entry->compiled_ = Compiled();
  entry->is_compiled_ = true;
  return entry;
}

const Entry* PacerOf(const v1::Asset& spec, const Parts& parts) {
  const auto pacer = KindOf(spec).pacer;
  if (pacer == nullptr || pacer(spec).empty()) return nullptr;
  return PartNamed(parts, ResolveReference(spec.name(), pacer(spec)));
}

std::string ClockOf(const v1::Asset& spec, const Parts& parts) {
  const Entry* pacer = PacerOf(spec, parts);
  return pacer != nullptr ? pacer->clock_name() : ClockOf(spec);
}

PartFinder FinderOf(const Parts& parts) {
  return [&parts](const std::string& name) {
    const Entry* part = PartNamed(parts, name);
    return part != nullptr ? Part{&part->spec(), &part->Compiled()} : Part{};
  };
}

Result<AssetPtr> Compile(const v1::Asset& spec, const Parts& parts) {
  return Compile(spec, FinderOf(parts));
}

}  // namespace curvecast
