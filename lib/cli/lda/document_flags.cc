#include "lib/cli/lda/document_flags.h"

#include <fmt/ranges.h>

#include "formats/lda/word_splitter.h"
#include "formats/limits.h"
#include "lib/cli/record_flags.h"

namespace latent::cli {
namespace {

void DeclareTokenized(Command& command, bool& tokenized) {
  command.Switch("--tokenized", tokenized, "Take words as they are between spaces");
}

}  // namespace

void DeclareTranspose(Command& command, bool& transpose) {
  command.Switch("--transpose", transpose, "The matrix is terms by documents");
}

void DeclareCorpusFlags(Command& command, lda::TextInputs& inputs) {
  DeclareRecordFlags(command, inputs.records);
  DeclareTokenized(command, inputs.options.tokenized);
  const auto add = [&command, &inputs](const std::string& source) {
    command.ClaimInput(inputs.stop_words.emplace_back(CheckedPath(source)));
  };
  Flag& stop_words = command.Custom(
      "--stop-words", "FILE", add,
      "Words to leave out: a file, builtin, english or none; repeat it to join several");
  stop_words.ShowDefault("builtin, which is the language's list")
      .Suggest({"builtin", "english", "none"})
      .arity = Flag::Arity::kRepeated;
  command
      .Number("--min-df", inputs.options.min_df, {1},
              "Drop new words that are in fewer documents, over all updates")
      .ShowDefault("the model's, or 5, or 2 in under 1,000 documents");
}

void DeclareWordFlags(Command& command, lda::CorpusOptions& options) {
  const auto set_language = [&options](const std::string& code) {
    try {
      options.rules.language = formats::LanguageOf(code);
    } catch (const formats::OptionError& error) {
      throw UsageError(error.what());
    }
  };
  command
      .Custom("--language", "CODE", set_language,
              fmt::format("Use this language's stop words and case rules, and find the words of "
                          "text without spaces: {}",
                          fmt::join(formats::kLanguages, " ")))
      .Suggest({formats::kLanguages.begin(), formats::kLanguages.end()});
  command.Switch("--stem", options.rules.stem, "Count the forms of a word as its commonest one")
      .Needs("--language");
  command.Switch("--phrases", options.phrases,
                 "Join pairs of words that go together, as in new_york");
  command
      .Number("--min-npmi", options.min_npmi, {-1, 1},
              "How closely the words of a phrase must go together")
      .Needs("--phrases");
  command
      .Number("--max-df", options.max_df, {cli::kAboveZero},
              "Drop words that are in more than this share of the documents; above 1, this number")
      .ShowDefault("1, or 0.5 with --stop-words none");
  command.Number("--max-terms", options.max_terms, {1, formats::kMaxTerms},
                 "Keep at most this many words, or add so many to a model, the most widespread");
  command
      .Number("--min-length", options.rules.min_length, {1, formats::WordSplitter::kMaxWordLength},
              "Drop words with fewer characters")
      .ShowDefault("2, or 1 for Han, Hangul and --tokenized");
  command.Switch("--keep-case", options.rules.keep_case, "Tell upper from lower case");
  command.Switch("--keep-digits", options.rules.keep_digits, "Keep numbers as words");
}

void RefuseNewRules(const Command& command, std::string_view model_flag) {
  command.Refuse(
      {"--min-length", "--keep-case", "--keep-digits", "--language", "--phrases", "--tfidf"},
      fmt::format("cannot change the rules of the model in {}", model_flag));
}

data::FileFormat TableFormatOf(const std::string& path) {
  using enum data::FileFormat;
  return data::FormatOfName(path) == kCsv ? kCsv : kTsv;
}

void DeclareBagFlags(Command& command, lda::BagInputs& inputs) {
  DeclareRecordFlags(command, inputs.records);
  DeclareIdField(command, inputs.records);
  DeclareTokenized(command, inputs.tokenized);
  command.Input("--vocab", inputs.vocab, "The matrix's dictionary, if it is not the model's");
  command.Input("--ids", inputs.ids, "The matrix's document ids, one a line");
  DeclareTranspose(command, inputs.transpose);
}

}  // namespace latent::cli
