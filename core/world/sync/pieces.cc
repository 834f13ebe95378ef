#include "curvecast/core/world/sync/pieces.h"

#include <google/protobuf/descriptor.h>

#include <google/protobuf/reflection.h>
#include <google/protobuf/util/field_mask_util.h>
#include <algorithm>
#include <array>
#include <utility>
#include <vector>

#include "curvecast/core/version.h"
#include "curvecast/core/world/assets/long_list.h"

namespace curvecast {
namespace {

using google::protobuf::FieldDescriptor;
using google::protobuf::Message;

// Every kind of asset that has a long list (points, keys, frames) gives it this field number.
constexpr int kLongListField = 15;

// The field of an asset's kind, and that of its long list. Either may be null.
std::pair<const FieldDescriptor*, const FieldDescriptor*> LongListOf(const v1::Asset& spec) {
  const FieldDescriptor* kind = v1::Asset::descriptor()->FindFieldByNumber(spec.kind_case());
  const FieldDescriptor* list =
      kind != nullptr ? kind->message_type()->FindFieldByNumber(kLongListField) : nullptr;
  return {kind, list != nullptr && list->is_repeated() ? list : nullptr};
}

// Copies all but the `skipped` fields, so that many watchers of a large asset do not each copy it.
void CopyWithout(const Message& from, const std::array<const FieldDescriptor*, 2>& skipped,
                 Message& to) {
  const auto* reflection = from.GetReflection();
  std::vector<const FieldDescriptor*> fields;
  reflection->ListFields(from, &fields);
  google::protobuf::FieldMask whole;
  for (const FieldDescriptor* field : fields) {
    if (std::ranges::find(skipped, field) != skipped.end()) continue;
    if (field->message_type() != nullptr && !field->is_repeated()) {
      CopyWithout(reflection->GetMessage(from, field), skipped,
                  *reflection->MutableMessage(&to, field));
    } else {
      whole.add_paths(std::string(field->name()));
    }
  }
  google::protobuf::util::FieldMaskUtil::MergeMessageTo(from, whole, {}, &to);
  reflection->MutableUnknownFields(&to)->MergeFrom(reflection->GetUnknownFields(from));
}

class Cutter {
 public:
  Cutter(const WatchSink& sink, size_t piece_bytes) : sink_(sink), piece_bytes_(piece_bytes) {}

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
  // Counts `bytes` into the current piece, after sending it and starting another if it is full.
  Result<> MakeRoom(size_t bytes) {
    constexpr size_t kFramingBytes = 6;
    if (size_ >= piece_bytes_) {
      piece_.set_more(true);
      if (auto sent = sink_(piece_); !sent) return sent;
      piece_.Clear();
      piece_.set_continues(true);
      size_ = 0;
    }
    size_ += bytes + kFramingBytes;
    return {};
  }

  Result<> AddPut(const v1::StoredAsset& stored) {
    const size_t bytes = stored.ByteSizeLong();
    const auto [kind, list] = LongListOf(stored.spec());
    const bool split = bytes > piece_bytes_;
    if (auto ok = MakeRoom(split ? 0 : bytes); !ok) return ok;
    v1::StoredAsset& put = *piece_.mutable_commit()->add_puts();
    if (!split) {
      put = stored;
      return {};
    }
    CopyWithout(
        stored,
        {list, v1::StoredAsset::descriptor()->FindFieldByNumber(v1::StoredAsset::kRunsFieldNumber)},
        put);
    if (auto ok = list != nullptr ? AddList(stored, kind, list) : Result<>(); !ok) return ok;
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

  Result<> AddList(const v1::StoredAsset& stored, const FieldDescriptor* kind,
                   const FieldDescriptor* list) {
    const auto body_of = [&](v1::StoredAsset& asset) {
      return v1::Asset::GetReflection()->MutableMessage(asset.mutable_spec(), kind);
    };
    const Message& whole = v1::Asset::GetReflection()->GetMessage(stored.spec(), kind);
    const auto* reflection = whole.GetReflection();
    Message* body = body_of(OpenPut());
    for (int i = 0; i < reflection->FieldSize(whole, list); ++i) {
      const Message& item = reflection->GetRepeatedMessage(whole, list, i);
      if (auto ok = MakeRoom(item.ByteSizeLong()); !ok) return ok;
      if (!piece_.has_commit()) body = body_of(OpenPut());
      reflection->AddMessage(body, list)->CopyFrom(item);
    }
    return {};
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
    if (const auto [kind, list] = LongListOf(entry->spec()); list != nullptr) {
      const Message& body = v1::Asset::GetReflection()->GetMessage(entry->spec(), kind);
      for (const Message& item : body.GetReflection()->GetRepeatedFieldRef<Message>(body, list))
        bytes -= item.ByteSizeLong();
    }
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
