// The whole job of training: from the files of a corpus to a model with its words.
#pragma once

#include "formats/lda/topic_model.h"
#include "lib/lda/files/corpus_partition.h"
#include "lib/lda/options.h"
#include "lib/lda/text/text_corpus.h"
#include "lib/lda/training_job.h"

namespace latent::lda {

// Whatever a matrix's header shows to be wrong is reported before its entries are read.
// If `base` is given, training goes on from it, with its topics and by default its priors. The
// corpus may then be text, whose new words `text_options` choose. Text, or a matrix with a
// vocabulary, is matched to the model by word, and may add words. Every rank gets the model.
formats::TopicModel Train(const CorpusFiles& files, const CorpusOptions& text_options,
                          const TrainOptions& options, const Workers& workers,
                          const formats::TopicModel* base);

}  // namespace latent::lda
