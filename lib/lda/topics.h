// What a model's topics are: their sizes, their top words and their probabilities.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "formats/lda/topic_model.h"

namespace latent::lda {

// The tokens of the training corpus in each topic.
std::vector<double> TopicSizes(const formats::TopicModel& model);

// `sizes` comes from TopicSizes.
double Probability(const formats::TopicModel& model, std::span<const double> sizes, size_t term,
                   size_t topic);

// A term without a word is shown as its column, such as "#17".
std::string WordOf(const formats::TopicModel& model, size_t term);
std::vector<std::string> WordsOf(const formats::TopicModel& model, std::span<const uint32_t> terms);

// Each topic's likeliest terms, `most` at most, the likeliest first and ties by id. A term without
// any tokens in the topic is left out. A `relevance` below 1 favours the terms that other topics
// lack: it is the lambda of Sievert and Shirley (2014).
std::vector<std::vector<uint32_t>> TopTerms(const formats::TopicModel& model, size_t most,
                                            double relevance = 1);

// The tokens of the training corpus that are this term.
double TermTotal(const formats::TopicModel& model, size_t term);
std::vector<double> TermTotals(const formats::TopicModel& model);

}  // namespace latent::lda
