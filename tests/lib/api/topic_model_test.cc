#include "lib/api/topic_model.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <gmock/gmock.h>

#include <cmath>
#include <cstdlib>
#include <future>
#include <numeric>

#include "formats/text.h"
#include "tests/support/throws.h"
#include "tests/support/topics_sandbox.h"

namespace latent {
namespace {

using test::ThrowsWith;

std::vector<std::string_view> Lines(std::string_view text) {
  std::vector<std::string_view> lines;
  while (!text.empty()) lines.push_back(formats::TakeLine(text));
  return lines;
}

std::string Rows(const std::vector<TopicModel::Mixture>& mixtures) {
  std::string rows;
  for (const auto& [known_words, shares] : mixtures) {
    rows += fmt::format("{}\t{:.5g}\n", known_words, fmt::join(shares, "\t"));
  }
  return rows;
}

TopicModel::Corpus CorpusOf(const std::vector<TopicModel::Bag>& bags) {
  TopicModel::Corpus corpus;
  for (const TopicModel::Bag& bag : bags) corpus.Add(bag);
  return corpus;
}

class TopicModelApiTest : public test::TopicsSandbox {
 protected:
  TopicModelApiTest() {
    Output(fmt::format(R"(cp '{}' text; printf 'Nothing known\n\nGUITAR, guitar!\n' >>text
                          lda-corpus text -o c; lda-train c.mm --topics 5 -o m)",
                       test::SourcePath("docs/examples/hobbies.txt")));
    text = Read("text");
  }

  TopicModel::Corpus Matrix() { return {Path("c.mm"), threads}; }

  std::string text;
  Context threads{{.threads = 3}};
};

TEST_F(TopicModelApiTest, ListsTheTopicsOfLdaTopics) {
  const TopicModel model(Path("m"));
  std::string listing;
  for (const TopicModel::Topic& topic : model.Topics(4)) {
    listing += fmt::format("{:.1f}%", 100 * topic.share);
    for (const TopicModel::Word& word : topic.words) listing += " " + word.text;
    listing += "\n";
  }
  EXPECT_EQ(listing, Output("lda-topics m --top 4 | cut -f 2- | tr '\\t' ' '"));
  EXPECT_THAT(Output("lda-topics m --json"),
              testing::HasSubstr(
                  fmt::format(R"("probability":{:.7g})", model.Topics(1)[0].words[0].probability)));
}

TEST_F(TopicModelApiTest, GivesTheRowsOfLdaInfer) {
  const TopicModel model = TopicModel::FromBytes(Read("m"));
  const std::string many = text + text + text + text;
  EXPECT_EQ(Rows(model.InferBatch(Lines(many), threads)),
            Output("cat text text text text | lda-infer m | cut -f 2-"));
  const std::string row = Output("echo Bake, add and bake | lda-infer m | cut -f 2-");
  EXPECT_EQ(Rows({model.Infer("Bake, add and bake")}), row);
  ASSERT_EQ(model.Words()[1], "bake");
  EXPECT_EQ(Rows(model.InferBatch({TopicModel::Bag{{1, 1}, {0, 1}, {5, 0}, {1, 1}}}, threads)),
            row);
  EXPECT_THROW(model.Infer("caf\xE9"), std::invalid_argument);
  EXPECT_THROW(model.InferBatch(Lines("ok\ncaf\xE9"), threads), std::invalid_argument);
}

TEST_F(TopicModelApiTest, TrainsAndUpdatesToTheBytesOfTheTools) {
  const TopicModel model = TopicModel::Train(Lines(text), {}, {.topics = 5}, threads);
  EXPECT_TRUE(model.ToBytes() == Read("m"));
  Write("today", "piano quasar\nquasar flour\n");
  model.Update(Lines(Read("today")), {}, {}, threads).Save(Path("saved"));
  Output("lda-train today --update m -o - | cmp - saved");
  EXPECT_TRUE(model.Update(Lines(text), {}, {}, threads).ToBytes() == Read("m"));
  EXPECT_THAT([&] { model.Update(Lines(text + Read("today")), {}, {}, threads); },
              ThrowsWith("count them twice"));

  TopicModel::Train(
      Lines(text), {.keep_case = true, .min_df = 3, .stop_words = std::vector<std::string>()},
      {.topics = 3, .gibbs = true, .sweeps = 20, .learn_eta = true, .seed = 7}, threads)
      .Save(Path("saved"));
  Output(R"(lda-corpus text --keep-case --min-df 3 --stop-words none -o k
    lda-train k.mm --topics 3 --algorithm gibbs --sweeps 20 --eta auto --seed 7 -o - | cmp - saved)");
}

TEST_F(TopicModelApiTest, TrainsOnBagsAsOnAMatrix) {
  Write("bags.mm", "%%MatrixMarket matrix coordinate real general\n3 3 3\n1 1 4\n1 2 1.5\n3 3 6\n");
  const std::vector<TopicModel::Bag> bags = {{{1, 1.5}, {0, 4}}, {}, {{2, 6}}};
  const std::vector<std::string> words = {"fig", "pear", "oak"};
  TopicModel::Train(bags, words, {.topics = 2, .passes = 9}, threads).Save(Path("saved"));
  Output(
      R"(lda-train bags.mm --vocab <(printf 'fig\npear\noak') --topics 2 --passes 9 -o - | cmp - saved)");

  for (const TopicModel::TrainOptions& options :
       std::vector<TopicModel::TrainOptions>{{},
                                             {.topics = 2, .decay = 2},
                                             {.topics = 2, .eta = NAN},
                                             {.topics = 2, .alpha = {1, 2, 3}}}) {
    EXPECT_THROW(TopicModel::Train(bags, words, options, threads), std::invalid_argument);
  }
  EXPECT_THROW(TopicModel::Train(bags, {"fig", "pear"}, {.topics = 2}, threads),
               std::invalid_argument);
  EXPECT_THROW(TopicModel::Train(bags, {"fig", "oak", "fig"}, {.topics = 2}, threads),
               std::invalid_argument);
  EXPECT_THAT([&] { TopicModel::Train(bags, words, {.topics = 2, .gibbs = true}, threads); },
              testing::ThrowsMessage<std::runtime_error>(testing::EndsWith("needs whole counts")));
}

TEST_F(TopicModelApiTest, TrainsOnAMatrixToTheBytesOfLdaTrain) {
  const std::vector<std::string> words = TopicModel(Path("m")).Words();
  EXPECT_TRUE(TopicModel::Train(Matrix(), words, {.topics = 5}, threads).ToBytes() == Read("m"));
  TopicModel::Train(Matrix(), words,
                    {.topics = 3, .passes = 9, .asymmetric_alpha = true, .batch = true}, threads)
      .Save(Path("saved"));
  Output("lda-train c.mm --topics 3 --passes 9 --alpha asymmetric --batch -o - | cmp - saved");

  std::vector<std::string> others = words;
  std::swap(others[0], others[1]);
  EXPECT_THAT([&] { TopicModel::Train(Matrix(), others, {.topics = 2}, threads); },
              ThrowsWith<std::invalid_argument>("other words"));
  EXPECT_THAT([&] { TopicModel::Train(Matrix(), {"fig"}, {.topics = 2}, threads); },
              ThrowsWith<std::invalid_argument>("but the model only 1"));
  EXPECT_THAT([&] { TopicModel::Corpus(Path("text"), threads).Tokens(); }, ThrowsWith("text:"));
}

TEST_F(TopicModelApiTest, DocumentsThatStayWithTheCallerGiveTheSameModel) {
  std::vector<TopicModel::Bag> bags(100);
  for (uint32_t row = 0; row < bags.size(); ++row) {
    if (row % 9 != 0) bags[row] = {{7 + row % 5, 2}, {row % 7, 3}, {7 + row % 5, 1}, {11, 0}};
  }
  const auto read = [&](size_t row) { return bags.at(row); };
  const auto in_place = [&] { return TopicModel::Corpus(12, bags.size(), read, threads); };
  for (const bool gibbs : {false, true}) {
    const TopicModel::TrainOptions options{.topics = 3, .gibbs = gibbs, .passes = 9, .sweeps = 30};
    const TopicModel model = TopicModel::Train(in_place(), {}, options, threads);
    EXPECT_TRUE(model.ToBytes() ==
                TopicModel::Train(CorpusOf(bags), {}, options, threads).ToBytes());
    EXPECT_EQ(model.Gamma(in_place(), threads, 15, 70),
              model.Gamma(CorpusOf(bags), threads, 15, 70));
  }

  EXPECT_THROW(in_place().Add({{0, 1}}), std::invalid_argument);
  EXPECT_THROW(TopicModel::Corpus(11, bags.size(), read, threads), std::invalid_argument);
  TopicModel::Corpus stale = in_place();
  bags[50].clear();
  EXPECT_THAT([&] { TopicModel::Train(std::move(stale), {}, {.topics = 3}, threads); },
              ThrowsWith("changed while"));
}

TEST_F(TopicModelApiTest, AnUpdateAddsItsTokensAndMayRepeatThem) {
  const std::vector<TopicModel::Bag> bags = {{{1, 2}, {0, 4}}, {}, {{2, 6}}};
  const TopicModel first =
      TopicModel::Train(CorpusOf(bags), {"fig", "", "oak", "elm"}, {.topics = 2}, threads);
  EXPECT_TRUE(first.Update(CorpusOf(bags), {}, threads).ToBytes() == first.ToBytes());
  EXPECT_THROW(first.Update(CorpusOf({{{4, 1}}}), {}, threads), std::invalid_argument);

  const TopicModel second = first.Update(CorpusOf(bags), {.allow_repeats = true}, threads)
                                .Update(CorpusOf({{{3, 5}}}), {}, threads);
  EXPECT_EQ(second.Words(), first.Words());
  EXPECT_GT(second.Updates(), first.Updates());
  const std::vector<float> lambda = second.Lambda();
  const std::vector<double> tokens = {8, 4, 12, 5};
  ASSERT_EQ(second.Terms(), tokens.size());
  for (size_t term = 0; term < tokens.size(); ++term)
    EXPECT_NEAR(lambda[term] + lambda[4 + term], tokens[term] + 2 * second.Eta(), 1e-5);
}

TEST_F(TopicModelApiTest, ACallerFollowsTheStepsAndMayEndThem) {
  for (const bool gibbs : {false, true}) {
    std::vector<double> perplexities;
    TopicModel::TrainOptions options{.topics = 5, .gibbs = gibbs};
    (gibbs ? options.sweeps : options.passes) = 320;  // So it starts at random, far from the fit.
    options.after_step = [&](const TopicModel::Step& step) {
      perplexities.push_back(step.perplexity());
      EXPECT_EQ(step.number, perplexities.size());
      EXPECT_EQ(step.passes, step.number);
      return step.number < 40;
    };
    const TopicModel model = TopicModel::Train(Matrix(), {}, options, threads);
    EXPECT_EQ(model.Updates(), gibbs ? 50 : 40);
    EXPECT_LT(perplexities.back(), perplexities.front());
    const std::vector<float> lambda = model.Lambda();
    EXPECT_NEAR(std::accumulate(lambda.begin(), lambda.end(), 0.0),
                Matrix().Tokens() + lambda.size() * model.Eta(), 0.01);
  }
  const auto stop = [](const TopicModel::Step& /*step*/) { return false; };
  EXPECT_EQ(TopicModel::Train(Matrix(), {}, {.topics = 5, .after_step = stop}, threads).Updates(),
            32);
}

TEST_F(TopicModelApiTest, GammaHasTheSharesOfLdaInferForAnyRows) {
  const TopicModel model(Path("m"));
  const TopicModel::Corpus corpus = Matrix();
  const std::vector<float> gamma = model.Gamma(corpus, threads);
  const std::vector<TopicModel::Mixture> mixtures = model.InferBatch(Lines(text), threads);
  ASSERT_EQ(gamma.size(), 5 * mixtures.size());
  for (size_t cell = 0; cell < gamma.size(); ++cell) {
    const auto& [tokens, shares] = mixtures[cell / 5];
    EXPECT_NEAR(gamma[cell], shares[cell % 5] * (tokens + 5 * model.Alpha()[0]), 1e-4) << cell;
  }
  for (const size_t count : {1, 7, 16, 33}) {
    std::vector<float> joined;
    for (size_t first = 0; first < corpus.Documents() + count; first += count)
      std::ranges::copy(model.Gamma(corpus, threads, first, count), std::back_inserter(joined));
    EXPECT_EQ(joined, gamma) << count;
  }
  EXPECT_EQ(model.Gamma(CorpusOf({{}}), threads), model.Alpha());
  EXPECT_THROW(model.Gamma(CorpusOf({{{model.Terms(), 1}}}), threads), std::invalid_argument);
}

TEST_F(TopicModelApiTest, TheAssignedTokensAddUpToGamma) {
  const TopicModel model(Path("m"));
  const TopicModel::Bag bag = {{9, 1}, {1, 3}, {4, 0}, {9, 1}};
  const auto [terms, tokens] = model.Assign(bag);
  EXPECT_THAT(terms, testing::ElementsAre(1, 9));
  EXPECT_NEAR(std::accumulate(tokens.begin(), tokens.begin() + 5, 0.0), 3, 1e-5);
  const std::vector<float> gamma = model.Gamma(CorpusOf({bag}), threads);
  for (size_t k = 0; k < 5; ++k)
    EXPECT_NEAR(model.Alpha()[k] + tokens[k] + tokens[5 + k], gamma[k], 0.01);
}

TEST_F(TopicModelApiTest, GivesTheBoundOfLdaEval) {
  const auto [documents, topics] = TopicModel(Path("m")).VariationalBound(Matrix(), threads);
  const std::string bound = Output(R"(lda-eval m --test c.mm |
    awk -F '\t' 'NR == 1 { while ($++i != "bound"); } NR == 2 { print $i }')");
  EXPECT_NEAR((documents + topics) / Matrix().Tokens(), std::stod(bound), 1e-3);
}

TEST_F(TopicModelApiTest, NamesWhatAModelOrItsFileLacks) {
  Output("lda-train in.mm --topics 2 --passes 1 -o bare");
  const TopicModel model(Path("bare"));
  EXPECT_THAT(model.Topics(1).at(1).words.at(0).text, testing::StartsWith("#"));
  EXPECT_THAT([&] { model.Infer("guitar"); }, ThrowsWith<std::runtime_error>("has no words"));
  EXPECT_THAT([&] { TopicModel(Path("in.mm")).Topics(); },
              ThrowsWith<std::runtime_error>("in.mm: "));
  EXPECT_THAT([&] { TopicModel::FromBytes(Read("m").substr(0, 300)); }, ThrowsWith("truncated"));
}

TEST_F(TopicModelApiTest, AModelLoadedBeforeForkWorksAfterIt) {
  const TopicModel model(Path("m"));
  const std::string rows = Output("lda-infer m text | cut -f 2-");
  const auto answer_and_exit = [&] {
    Context after({.threads = 2});
    std::_Exit(
        Rows(model.InferBatch(Lines(text), after)) == rows && model.ToBytes() == Read("m") ? 0 : 1);
  };
  EXPECT_EXIT(answer_and_exit(), testing::ExitedWithCode(0), "");
}

TEST_F(TopicModelApiTest, TwoJobsRunAtOnceAndOneCanBeCancelled) {
  const auto train = [&](Context& own) {
    return TopicModel::Train(Lines(text), {}, {.topics = 5}, own).ToBytes();
  };
  Context second({.threads = 2});
  Context cancelled({.on_progress = [](const Context::Progress& progress) {
    if (progress.phase == "training") throw std::domain_error("enough");
  }});
  auto other = std::async(std::launch::async, [&] { return train(second); });
  EXPECT_THROW(train(cancelled), std::domain_error);
  EXPECT_TRUE(train(threads) == Read("m"));
  EXPECT_TRUE(other.get() == Read("m"));
}

}  // namespace
}  // namespace latent
