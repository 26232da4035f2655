// What training takes over from the base of an update, or from an initial model.
#pragma once

#include <optional>

#include "formats/lda/topic_model.h"
#include "lib/data/context.h"
#include "lib/lda/first_topics.h"
#include "lib/lda/options.h"
#include "lib/lda/term_map.h"
#include "lib/parallel/ranks.h"

namespace latent::lda {

// Numbers the corpus's terms as those of any base, followed by the new words that are in use.
NamedCorpus InTermsOf(const formats::TopicModel* base, NamedCorpus named, data::Context& context,
                      parallel::Ranks& ranks);

// The counts of either model as training finds them: aged, in the corpus's order of terms, and with
// all the topics of the Checked options.
std::optional<formats::TopicModel> Earlier(const formats::TopicModel* base,
                                           const NamedCorpus& named, const TrainOptions& options);

FirstTopics TopicsOf(const formats::TopicModel& model);

// A word that has waited gains a token for each of its earlier documents, in the topics that it has
// now. It would otherwise seem rarer than it is.
void CreditWaitedTokens(const formats::TopicModel& base, formats::TopicModel& model);

}  // namespace latent::lda
