// Groups the entries of a matrix into documents.
#pragma once

#include "lib/lda/corpus.h"
#include "lib/lda/files/matrix_reader.h"

namespace latent::lda {

// Every form of one matrix gives the same corpus: documents and terms are put in order, and
// repeated entries are summed. A file in order of documents is streamed, and any other is sorted
// in memory. A matrix of nothing but zeros gives no documents.
Corpus ReadCorpus(MatrixReader& matrix);

}  // namespace latent::lda
