// The flags of ft-filter that name its models and give their rules.
#pragma once

#include <deque>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "lib/cli/command.h"
#include "lib/fasttext/files/filter_job.h"

namespace latent::cli {

class FilterRules {
 public:
  explicit FilterRules(Command& command);

  // For use inside Command::Run. Loads the models, and fills in the stages and what depends on
  // them. They point into this object.
  void Load(fasttext::FilterOptions& options);

 private:
  struct Bounds {
    std::optional<double> least;
    std::optional<double> most;
    bool is_written = false;
  };

  // What the flags say of one model.
  struct Rules {
    std::vector<std::string> keep;
    std::map<std::string, Bounds> scores;  // By label. The top score has the empty name.
    std::string thresholds;
    fasttext::Stage stage;
  };

  using Apply =
      std::function<void(Rules& rules, const std::string& label, const std::string& value)>;

  Flag& Declare(const std::string& flag, const std::string& form, const std::string& help,
                const Apply& apply);
  void DeclareModel();
  void DeclareTests();
  void DeclareUnits();
  void AddStage(const std::string& name, fasttext::FilterOptions& options);

  Command& command_;
  std::vector<std::pair<std::string, std::string>> models_;  // Names and paths.
  std::map<std::string, Rules> rules_;
  std::string split_by_;
  std::deque<std::optional<fasttext::Classifier>> classifiers_;
};

}  // namespace latent::cli
