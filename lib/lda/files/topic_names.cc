#include "lib/lda/files/topic_names.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "formats/limits.h"
#include "formats/utf8_check.h"
#include "lib/data/data_error.h"
#include "lib/data/open.h"

namespace latent::lda {
namespace {

template <class Parse>
auto ParseFile(const std::string& path, io::Context& context, const Parse& parse) {
  const std::string text = data::OpenText(path, context).ReadAll(formats::kMaxTextFileBytes);
  return data::InFile(io::DisplayName(path), [&] {
    formats::RequireUtf8Text(text, "save it as UTF-8");
    return parse(text);
  });
}

}  // namespace

std::vector<formats::SeededTopic> ReadSeedWords(const std::string& path, io::Context& context) {
  return ParseFile(path, context, formats::ParseSeedFile);
}

std::vector<formats::TopicName> ReadTopicNames(const std::string& path, io::Context& context) {
  return ParseFile(path, context, formats::ParseNameFile);
}

void NameTopics(formats::TopicModel& model, std::span<const formats::TopicName> names) {
  model.names.resize(model.topics);
  for (std::set<uint32_t> seen; const auto& [topic, name] : names) {
    if (topic >= model.topics) {
      throw formats::JobError(
          fmt::format("there is no topic {}: the model's are 0 to {}", topic, model.topics - 1));
    }
    if (!seen.insert(topic).second)
      throw formats::JobError(fmt::format("topic {} is named twice", topic));
    model.names[topic] = name;
  }
  formats::RequireUsableNames(model.names);
  if (model.seeds.of_topics.empty() && std::ranges::all_of(model.names, &std::string::empty))
    model.names.clear();
}

}  // namespace latent::lda
