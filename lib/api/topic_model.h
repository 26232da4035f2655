// Trains topic models, lists their topics and finds those in documents, as the lda- tools do.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "context.h"

namespace latent {

// Immutable: any number of threads may use one at once. Copies share the model. One that has been
// moved from may only be assigned to or destroyed.
class TopicModel {
 public:
  struct Word {
    std::string text;    // Or its column, such as "#17", if the model has no word for it.
    double probability;  // Within the topic.
  };

  struct Topic {
    double share;             // Of the tokens that the model was trained on.
    std::vector<Word> words;  // The most probable first.
    std::string name;         // Empty unless it was seeded or named.
  };

  struct Mixture {
    std::size_t known_words;    // If there are none, the shares are the model's prior.
    std::vector<float> shares;  // One for each topic. They sum to 1.
  };

  // A row of a matrix of documents by terms. Its entries may come in any order, and be repeated.
  struct Entry {
    std::uint32_t term;  // From 0.
    float weight;
  };
  using Bag = std::vector<Entry>;

  // Documents that are gathered one by one, and wait in a temporary file once they are many.
  class Corpus {
   public:
    // It starts with so many terms, and gains any higher one that a bag has.
    explicit Corpus(std::uint32_t terms = 0, const std::string& temp_dir = "");
    // Reads a matrix as lda-train does. Throws std::runtime_error, which names the file.
    Corpus(const std::string& path, Context& context);
    // Leaves the documents with the caller, who must not change them, and calls `read` for one
    // whenever it is needed, from any thread. Such a corpus takes no further bag.
    Corpus(std::uint32_t terms, std::size_t documents, const std::function<Bag(std::size_t)>& read,
           Context& context);
    Corpus(Corpus&& other) noexcept;
    Corpus& operator=(Corpus&& other) noexcept;
    ~Corpus();

    void Add(const Bag& bag);  // Throws std::invalid_argument for a bad entry.

    std::size_t Documents() const;  // Empty ones included.
    double Tokens() const;

   private:
    friend class TopicModel;
    struct Impl;
    std::unique_ptr<Impl> impl_;
  };

  // The variational bound on the log-likelihood is the sum of these two, in nats.
  struct Bound {
    double documents;
    double topics;
  };

  // An update, or a sweep of Gibbs sampling, that has just been made.
  struct Step {
    std::uint64_t number;                // From 1.
    double passes;                       // Over the corpus, so far.
    std::function<double()> perplexity;  // Measures what --eval-every reports, during the call.
  };

  // Each field is the flag of lda-train with its name, and if unset has that flag's default.
  struct TrainOptions {
    std::uint32_t topics = 0;  // Required, except in an update.
    bool gibbs = false;        // --algorithm gibbs
    std::optional<std::uint32_t> passes, chunksize, sweeps;
    std::optional<int> iterations;
    std::optional<double> gamma_threshold, decay, offset, eta;
    std::vector<float> alpha;  // One value for all topics, or one for each.
    bool learn_alpha = false;  // --alpha auto
    bool learn_eta = false;    // --eta auto
    std::optional<std::uint64_t> seed;
    bool symmetric_alpha = false;   // --alpha symmetric
    bool asymmetric_alpha = false;  // --alpha asymmetric
    bool batch = false;

    // These two have no flag. By default an update with documents that the model has changes
    // nothing.
    bool allow_repeats = false;
    // It says whether to go on. Training still makes the few steps without which it has no model.
    std::function<bool(const Step&)> after_step;

    std::string seed_words;  // What the file of --seed-words would hold.
    std::optional<double> seed_weight;
  };

  // The same for the flags of lda-corpus. An update keeps the model's rules for cutting words.
  struct TextOptions {
    std::optional<bool> tokenized, keep_case, keep_digits;
    std::optional<std::uint32_t> min_length, max_terms;
    std::optional<std::uint64_t> min_df;
    std::optional<double> max_df;
    // These entries replace the English list, unless "<english>" is one of them.
    std::optional<std::vector<std::string>> stop_words;
    std::string language;  // The entries above replace its list, unless "<builtin>" is one.
    bool stem = false;
    bool phrases = false;
    std::optional<double> min_npmi;
  };

  // Reads a model of lda-train into memory. Throws std::runtime_error, which names the file and the
  // cause.
  explicit TopicModel(const std::string& path);
  static TopicModel FromBytes(std::string_view bytes);  // Copies them.

  // These give the model that the tools would. They throw std::invalid_argument for bad options,
  // bad entries and text that is not UTF-8, and std::runtime_error if the documents give no model.
  static TopicModel Train(const std::vector<std::string_view>& texts,
                          const TextOptions& text_options, const TrainOptions& options,
                          Context& context);
  // `words` has a distinct word for each term.
  static TopicModel Train(const std::vector<Bag>& bags, const std::vector<std::string>& words,
                          const TrainOptions& options, Context& context);
  // Here `words` may be empty, and so may the word of a term that has none.
  static TopicModel Train(Corpus corpus, std::vector<std::string> words,
                          const TrainOptions& options, Context& context);
  // A new model, to which these documents and their new words have been added.
  TopicModel Update(const std::vector<std::string_view>& texts, const TextOptions& text_options,
                    const TrainOptions& options, Context& context) const;
  // This and the other calls on a Corpus throw std::invalid_argument if its terms are not the
  // model's.
  TopicModel Update(Corpus corpus, const TrainOptions& options, Context& context) const;

  std::string ToBytes() const;
  void Save(const std::string& path) const;  // Writes the whole file, or leaves it as it was.

  // The word of each term, unless the model has none.
  const std::vector<std::string>& Words() const;
  // The same topics with other words, one for each term. They are checked as Train checks them.
  TopicModel WithWords(std::vector<std::string> words) const;

  std::uint32_t Terms() const;
  std::uint64_t Updates() const;            // Or sweeps, in all its training.
  const std::vector<float>& Alpha() const;  // The prior of a document, for each topic.
  double Eta() const;                       // The prior of a topic, for any term.
  // Topics by terms, row after row: eta plus the tokens of the training corpus.
  std::vector<float> Lambda() const;

  // Every topic, in the model's order, with at most `words` words each.
  std::vector<Topic> Topics(std::size_t words = 10) const;

  // The text is one document, and is cut into words by the rules of the training corpus. Throws
  // std::invalid_argument if it is not UTF-8, and std::runtime_error if the model has no words,
  // or has words with spaces and was not trained with --tokenized.
  Mixture Infer(std::string_view text) const;

  // Whether the model knows how its words were cut from text, as one trained on bags does not.
  bool HasTextRules() const;
  // The bag that Infer makes of the text, with the same exceptions.
  Bag Count(std::string_view text) const;

  // The answer for each document, on the context's threads. A bag's terms are the model's.
  std::vector<Mixture> InferBatch(const std::vector<std::string_view>& texts,
                                  Context& context) const;
  std::vector<Mixture> InferBatch(const std::vector<Bag>& bags, Context& context) const;

  // Documents by topics, row after row: alpha plus the document's tokens in the topic. These are
  // the rows from `first` on, and at most `count` of them.
  std::vector<float> Gamma(const Corpus& corpus, Context& context, std::size_t first = 0,
                           std::size_t count = SIZE_MAX) const;
  // The bag's distinct terms by topics: the tokens of the term in the topic. The terms are in
  // rising order, and leave out any of weight 0.
  struct Assignment {
    std::vector<std::uint32_t> terms;
    std::vector<float> tokens;
  };
  Assignment Assign(const Bag& bag) const;
  // Divided by the corpus's tokens, it is the bound of lda-eval.
  Bound VariationalBound(const Corpus& corpus, Context& context) const;

 private:
  struct Impl;
  explicit TopicModel(std::shared_ptr<const Impl> impl);

  std::shared_ptr<const Impl> impl_;
};

}  // namespace latent
