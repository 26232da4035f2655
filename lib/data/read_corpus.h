// Groups the entries of a matrix into documents.
#pragma once

#include <string_view>

#include "lib/data/corpus.h"
#include "lib/data/matrix_reader.h"
#include "lib/data/observer.h"
#include "lib/parallel/thread_pool.h"

namespace latent::data {

inline constexpr std::string_view kNoEntries = "no document has any words";

// Every form of one matrix gives the same corpus: documents and terms are put in order, and
// repeated entries are summed. A file in order of documents is streamed, and any other is sorted
// in memory. A matrix of nothing but zeros is a DataError.
Corpus ReadCorpus(MatrixReader& matrix, parallel::ThreadPool& pool, Observer& observer);

// The same, but it may be all zeros.
Corpus ReadAnyCorpus(MatrixReader& matrix, parallel::ThreadPool& pool, Observer& observer);

}  // namespace latent::data
