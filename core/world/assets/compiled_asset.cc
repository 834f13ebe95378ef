#include "curvecast/core/world/assets/compiled_asset.h"

#include <vector>

#include "curvecast/core/math/even_step.h"

namespace curvecast {

void CompiledAsset::SampleEvenly(const Sampling& sampling, const EvenPiece& piece,
                                 v1::Samples& out) const {
  std::vector<double> at(piece.size);
  for (size_t i = 0; i < at.size(); ++i) {
    at[i] = EvenStep(piece.extent.from, piece.extent.to, piece.total, piece.first + i);
  }
  Sample(sampling, at, out);
}

}  // namespace curvecast
