#include "curvecast/core/world/assets/path_asset.h"

#include "curvecast/core/internal/meter.h"

namespace curvecast {

std::vector<double> PathAsset::Junctions() const {
  std::vector<double> distances = junctions_;
  for (size_t i = 0; i < splines_.size(); ++i) {
    const internal::Way::Stretch& stretch = way().stretches()[i];
    internal::Spend(splines_[i]->junctions_.size() / 8);
    for (const double junction : splines_[i]->junctions_) {
      if (junction >= stretch.from && junction <= stretch.to)
        distances.push_back(stretch.OnWay(junction));
    }
  }
  return distances;
}

void AppendChannels(const PathAsset* path, std::span<const double> us, size_t rows,
                    google::protobuf::RepeatedPtrField<v1::Channel>& out) {
  for (size_t i = 0; path != nullptr && i < path->channels().size(); ++i) {
    const std::string& name = path->channels()[i].name;
    const auto at =
        static_cast<int>(std::ranges::lower_bound(out, name, {}, &v1::Channel::name) - out.begin());
    if (at == out.size() || out[at].name() != name) {
      internal::Hold(2 * rows * sizeof(double));
      out.Add()->set_name(name);
      std::rotate(out.pointer_begin() + at, out.pointer_end() - 1, out.pointer_end());
      out[at].mutable_values()->Resize(static_cast<int>(rows), 0);
    }
    internal::Hold(2 * us.size_bytes());
    internal::Spend(2 * us.size());
    for (const double u : us) out[at].add_values(path->ChannelAt(i, u).value_or(0));
  }
  for (v1::Channel& channel : out) {
    const int lacking = static_cast<int>(rows + us.size()) - channel.values_size();
    internal::Hold(2 * sizeof(double) * lacking);
    channel.mutable_values()->Resize(channel.values_size() + lacking, 0);
  }
}

}  // namespace curvecast
