// The whole job of selection: from text or a matrix to a comparison and the preferred model.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "lib/data/file_format.h"
#include "lib/lda/files/train.h"
#include "lib/lda/select/selection.h"

namespace latent::lda {

struct Selection {
  std::vector<Candidate> candidates;
  formats::TopicModel
      model;  // What lda-train gives for all the documents and the preferred number.
};

Selection Select(const TrainFiles& files, const SelectionOptions& options, data::Context& context);

// A header, and a row for each candidate.
std::string SelectionTable(std::span<const Candidate> candidates, data::FileFormat format);

}  // namespace latent::lda
