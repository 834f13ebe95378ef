#include "curvecast/core/world/sync/pieces.h"

#include <algorithm>
#include <utility>

#include "curvecast/core/internal/meter.h"
#include "curvecast/core/version.h"
#include "curvecast/core/world/assets/any_message.h"
#include "curvecast/core/world/assets/long_list.h"
#include "curvecast/v1/fields.h"

namespace curvecast {
namespace {

class Cutter {
 public:
  Cutter(const WatchSink& sink, size_t piece_bytes) : sink_(sink), piece_bytes_(piece_bytes) {}
  Cutter(const Cutter&) = delete;
  ~Cutter() { GiveBackItems(); }

  Result<> Send(const Delivery& delivery, std::optional<double> settled_ms) {
    piece_.set_snapshot(delivery.snapshot);
    *piece_.mutable_commit() = delivery.header;
    piece_.mutable_commit()->clear_deletes();
    for (const std::string& name : delivery.header.deletes()) {
      if (auto ok = MakeRoom(name.size()); !ok) return ok;
      piece_.mutable_commit()->add_deletes(name);
    }
    for (const EntryPtr& entry : delivery.puts) {
      if (auto ok = AddPut(entry->stored()); !ok) return ok;
    }
    if (settled_ms) piece_.set_settled_ms(*settled_ms);
    piece_.set_evaluator_version(kEvaluatorVersion);
    return sink_(piece_);
  }

 private:
  // A piece borrows its points, keys and frames, or each of many watchers would copy them.
  void GiveBackItems() {
    if (!piece_.has_commit()) return;
    for (v1::StoredAsset& put : *piece_.mutable_commit()->mutable_puts()) {
      if (put.has_spec()) DisownItems(*put.mutable_spec(), LongListSize(put.spec()));
    }
  }

  // Counts `bytes` into the current piece, after sending it and starting another if it is full.
  Result<> MakeRoom(size_t bytes) {
    constexpr size_t kFramingBytes = 6;
    if (size_ >= piece_bytes_) {
      piece_.set_more(true);
      if (auto sent = sink_(piece_); !sent) return sent;
      GiveBackItems();
      piece_.Clear();
      piece_.set_continues(true);
      size_ = 0;
    }
    size_ += bytes + kFramingBytes;
    return {};
  }

  Result<> AddPut(const v1::StoredAsset& stored) {
    const size_t bytes = stored.ByteSizeLong();
    const bool split = bytes > piece_bytes_;
    if (auto ok = MakeRoom(split ? 0 : bytes); !ok) return ok;
    v1::StoredAsset& put = *piece_.mutable_commit()->add_puts();
    const size_t items = LongListSize(stored.spec());
    put = items > 0 ? WithoutLongList(stored) : v1::StoredAsset(stored);
    if (!split) {
      if (items > 0) ShareItems(stored.spec(), {0, items}, *put.mutable_spec());
      return {};
    }
    put.clear_runs();
    if (auto ok = AddLongList(stored.spec()); !ok) return ok;
    for (const v1::RunState& run : stored.runs()) {
      if (auto ok = MakeRoom(run.ByteSizeLong()); !ok) return ok;
      *OpenPut().add_runs() = run;
    }
    return {};
  }

  // The put that is being split, in the current piece.
  v1::StoredAsset& OpenPut() {
    if (piece_.has_commit()) return *piece_.mutable_commit()->mutable_puts()->rbegin();
    piece_.set_continues_asset(true);
    return *piece_.mutable_commit()->add_puts();
  }

  Result<> AddLongList(const v1::Asset& spec) {
    Result<> sent;
    ForLongList(spec, [&](auto list_of, auto /*list_in*/) {
      size_t next = 0;
      for (const auto& item : list_of(spec)) {
        sent = MakeRoom(item.ByteSizeLong());
        if (!sent) return;
        ShareItems(spec, {next, next + 1}, *OpenPut().mutable_spec());
        ++next;
      }
    });
    return sent;
  }

  const WatchSink& sink_;
  size_t piece_bytes_;
  v1::WatchResponse piece_;
  size_t size_ = 0;
};

}  // namespace

size_t BytesToSend(const Delivery& delivery) {
  size_t in_all = 0;
  // What is never split: markers, stops and labels.
  size_t most_whole = 0;
  for (const EntryPtr& entry : delivery.puts) {
    size_t bytes = entry->spec().ByteSizeLong();
    in_all += bytes;
    if (bytes <= kPieceBytes) continue;
    ForLongList(entry->spec(), [&](auto list_of, auto /*list_in*/) {
      for (const auto& item : list_of(entry->spec())) bytes -= item.ByteSizeLong();
    });
    most_whole = std::max(most_whole, bytes);
  }
  // A piece is held both as a message and in binary form.
  constexpr size_t kGrowth = 12;
  return kGrowth * (std::min(in_all, kPieceBytes) + most_whole);
}

Result<> SendInPieces(const Delivery& delivery, std::optional<double> settled_ms,
                      const WatchSink& sink, size_t piece_bytes) {
  return Cutter(sink, piece_bytes).Send(delivery, settled_ms);
}

v1::WatchResponse CopyInSteps(const v1::WatchResponse& piece) {
  v1::WatchResponse copy;
  CopyFields(piece, copy,
             [](int number) { return number != v1::WatchResponse::kCommitFieldNumber; });
  CopyFields(piece.commit(), *copy.mutable_commit(),
             [](int number) { return number != v1::Commit::kPutsFieldNumber; });
  CopyUnknownFields(piece, copy);
  CopyUnknownFields(piece.commit(), *copy.mutable_commit());
  for (const v1::StoredAsset& put : piece.commit().puts()) {
    v1::StoredAsset& made = *copy.mutable_commit()->add_puts() = WithoutLongList(put);
    const size_t size = LongListSize(put.spec());
    for (size_t from = 0; from < size; from += kShortList) {
      const size_t to = std::min(size, from + kShortList);
      made.mutable_spec()->MergeFrom(ListExcerpt(put.spec(), {from, to}).spec());
      internal::PauseIfDue(2 * (to - from));
    }
  }
  return copy;
}

Result<std::optional<v1::WatchResponse>> PieceJoiner::Add(v1::WatchResponse piece) {
  const bool more = piece.more();
  if (!piece.continues()) {
    partial_ = std::move(piece);
  } else {
    const bool fits = partial_ && (!piece.continues_asset() || !partial_->commit().puts().empty());
    if (!fits) return Fail(ErrorCode::kDataLoss, "a piece of a commit came without its start");
    v1::Commit& commit = *partial_->mutable_commit();
    // Moved, since copying a piece takes longer than a tick can spare.
    for (std::string& name : *piece.mutable_commit()->mutable_deletes()) {
      commit.add_deletes(std::move(name));
    }
    for (int i = 0; i < piece.commit().puts_size(); ++i) {
      v1::StoredAsset& put = *piece.mutable_commit()->mutable_puts(i);
      if (i > 0 || !piece.continues_asset()) {
        *commit.add_puts() = std::move(put);
        continue;
      }
      v1::StoredAsset& open = *commit.mutable_puts()->rbegin();
      if (put.has_spec()) MoveLongList(*put.mutable_spec(), *open.mutable_spec());
      open.MergeFrom(put);
    }
    if (piece.has_settled_ms()) partial_->set_settled_ms(piece.settled_ms());
    partial_->set_evaluator_version(piece.evaluator_version());
  }
  if (more) return std::nullopt;
  partial_->clear_more();
  return std::exchange(partial_, std::nullopt);
}

}  // namespace curvecast
