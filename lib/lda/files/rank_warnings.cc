#include "lib/lda/files/rank_warnings.h"

#include <set>

namespace latent::lda {

void RankWarnings::Warn(std::string_view message) {
  if (ranks_.is_first()) observer_.Warn(message);
  const std::lock_guard lock(mutex_);
  messages_.append(message).push_back('\0');
}

void RankWarnings::Collect() {
  std::set<std::string_view> given;
  bool ours = true;
  for (std::string_view rest : ranks_.Gather(messages_, parallel::Ranks::Audience::kFirst)) {
    while (!rest.empty()) {
      const std::string_view message = rest.substr(0, rest.find('\0'));
      rest.remove_prefix(message.size() + 1);
      if (given.insert(message).second && !ours) observer_.Warn(message);
    }
    ours = false;
  }
}

}  // namespace latent::lda
