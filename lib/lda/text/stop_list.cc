#include "lib/lda/text/stop_list.h"

namespace latent::lda {
namespace {

// Function words by class, contractions, and the pieces that other tokenisers cut those into.
constexpr std::string_view kEnglish = R"(
a an the this that these those each every either neither some any no all both few many much more
most less least several such other others another own same enough
i me my mine myself we us our ours ourselves you your yours yourself yourselves he him his himself
she her hers herself it its itself they them their theirs themselves one ones
who whom whose which what whoever whatever whichever when where why how whenever wherever
anybody anyone anything everybody everyone everything nobody none nothing somebody someone something
be am is are was were been being have has had having do does did done doing
can cannot could may might must shall should will would ought
about above across after against along among around as at before behind below beside besides between
beyond by despite down during except for from in inside into near of off on onto out outside over
per since than through throughout till to toward towards under until up upon via with within without
and but or nor so yet because although though if unless whether while whereas
again almost already also always else even ever here there however just never not now often once only
perhaps quite rather still then therefore thus too very etc said says
i'm i've i'll i'd you're you've you'll you'd he's he'll he'd she's she'll she'd it's it'll it'd
we're we've we'll we'd they're they've they'll they'd that's that'll that'd there's there'll there'd
here's let's who's who've who'll who'd what's what're what'll when's where's why's how's
ain't aren't can't couldn't didn't doesn't don't hadn't hasn't haven't isn't mightn't mustn't needn't
oughtn't shan't shouldn't wasn't weren't won't wouldn't could've might've must've should've would've
d ll m re s t ve aren couldn didn doesn don hadn hasn haven isn mustn shouldn wasn weren wouldn
)";

// Adds the next word of `text` to the phrase, if there is one.
bool Extend(std::string& phrase, std::string_view& text, formats::WordSplitter& folder) {
  const std::string word(folder.TakeWord(text));
  if (!word.empty()) phrase.append(phrase.empty() ? "" : " ").append(folder.Normalize(word));
  return !word.empty();
}

}  // namespace

StopList::StopList(std::span<const std::string> entries, const formats::TokenRules& rules)
    : rules_{.splitting = rules.splitting, .keep_digits = rules.keep_digits} {
  formats::WordSplitter folder = MakeFolder();
  for (std::string_view entry : entries) {
    // Only between spaces can a word open with a hash. Otherwise the entry is a comment.
    if (entry.starts_with('#') && rules.splitting != formats::Splitting::kSpaces) continue;
    if (entry == kNoStopWords) {
      entries_.emplace(entry);
    } else if (entry == kEnglishStopWords) {
      entries_.emplace(entry);
      formats::WordSplitter at_spaces(formats::kTokenized);
      for (std::string_view rest = kEnglish, word; !(word = at_spaces.TakeWord(rest)).empty();) {
        words_.Add(word);
      }
    } else if (std::string phrase; Extend(phrase, entry, folder)) {
      const size_t first_word = phrase.size();
      for (size_t size = first_word; Extend(phrase, entry, folder); size = phrase.size()) {
        prefixes_.Add(std::string_view(phrase).substr(0, size));
      }
      (phrase.size() == first_word ? words_ : phrases_).Add(phrase);
      entries_.insert(phrase);
    }
  }
}

bool StopList::TakePhrase(std::string_view word, std::string_view& text,
                          formats::WordSplitter& folder) const {
  word = folder.Normalize(word);
  if (prefixes_.Find(word) == formats::StringTable::kAbsent) return false;
  const size_t before = text.size();
  std::string phrase(word);
  for (std::string_view rest = text;
       prefixes_.Find(phrase) != formats::StringTable::kAbsent && Extend(phrase, rest, folder);) {
    if (phrases_.Find(phrase) != formats::StringTable::kAbsent) text = rest;
  }
  return text.size() < before;
}

}  // namespace latent::lda
