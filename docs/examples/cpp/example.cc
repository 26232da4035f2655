// Uses a model of each family:  example languages.bin hobbies.lda health.json
#include <latent/classifier.h>
#include <latent/hmm.h>
#include <latent/topic_model.h>

#include <algorithm>
#include <exception>
#include <iostream>

int main(int argc, char** argv) try {
  if (argc != 4) {
    std::cerr << "usage: example CLASSIFIER TOPIC-MODEL HMM\n";
    return 2;
  }

  const latent::Classifier languages(argv[1]);
  for (const auto& best : languages.Predict("Nous ne savons pas où est le marché.")) {
    std::cout << "label: " << best.label << ' ' << best.probability << '\n';
  }

  const latent::TopicModel hobbies(argv[2]);
  const auto shares = hobbies.Infer("We saw the comet and the moon through a telescope.").shares;
  const auto largest = std::max_element(shares.begin(), shares.end()) - shares.begin();
  const auto topics = hobbies.Topics(6);
  std::cout << "topic:";
  for (const auto& word : topics[largest].words) std::cout << ' ' << word.text;

  const latent::Hmm health(argv[3]);
  const auto names = health.States();
  const auto path = health.Decode({"normal", "cold", "dizzy"});
  std::cout << "\nstates:";
  for (const auto state : path.states) std::cout << ' ' << names[state];
  std::cout << '\n';
} catch (const std::exception& error) {
  std::cerr << "example: " << error.what() << '\n';
  return 1;
}
