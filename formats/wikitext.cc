#include "formats/wikitext.h"

#include <utf8proc.h>

#include <algorithm>
#include <array>
#include <bitset>
#include <utility>
#include <vector>

#include "formats/fields.h"
#include "formats/text.h"

namespace latent::formats {
namespace {

constexpr size_t kNone = std::string_view::npos;

// The elements whose contents are not prose.
constexpr auto kDropped = std::to_array<std::string_view>(
    {"ref", "math", "chem", "gallery", "imagemap", "timeline", "score", "source", "syntaxhighlight",
     "nowiki", "hiero", "graph", "mapframe", "templatedata"});

constexpr std::array<bool, 256> kIsMarkup = [] {
  std::array<bool, 256> is_markup{};
  for (const uint8_t c : std::string_view("<{}[]|!'=&:_\n")) is_markup[c] = true;
  return is_markup;
}();

bool IsAsciiLetter(char c) { return (c | 0x20) >= 'a' && (c | 0x20) <= 'z'; }

bool IsFileName(std::string_view target) {
  const std::string_view name = Trimmed(target);
  const std::string_view extension = name.substr(name.rfind('.') + 1);
  return (extension.size() == 3 || extension.size() == 4) &&
         std::ranges::all_of(extension, IsAsciiLetter);
}

// What a link shows, given all that stood between its brackets.
std::string_view LabelOf(std::string_view link) {
  const std::string_view target = link.substr(0, link.find('|'));
  const std::string_view label = link.substr(link.rfind('|') + 1);
  const size_t colon = target.find(':');
  const bool has_namespace = colon != kNone && colon > 0 &&
                             target.substr(0, colon).find(' ') == kNone &&
                             !target.substr(colon).starts_with(": ");
  if (!has_namespace) return label;
  if (target.size() == link.size()) return "";
  // The prefixes of other wikis are in lower case, as in "wikt:", and those of namespaces are not.
  if (target[0] >= 'a' && target[0] <= 'z' && !target.starts_with("category:") &&
      !IsFileName(target))
    return label;
  // Of a picture, only a caption is prose: not "thumb", "200px" or "upright 1.2".
  const std::string_view words = Trimmed(label);
  return IsFileName(target) && words.find(' ') != kNone && !words.starts_with("upright") ? label
                                                                                         : "";
}

// The letter that an entity such as "eacute" names, with its accent as a combining mark.
std::string AccentedLetter(std::string_view name) {
  using Accent = std::pair<std::string_view, std::string_view>;
  constexpr std::array kAccents = {Accent("grave", "\u0300"), Accent("acute", "\u0301"),
                                   Accent("circ", "\u0302"),  Accent("tilde", "\u0303"),
                                   Accent("uml", "\u0308"),   Accent("ring", "\u030A"),
                                   Accent("caron", "\u030C"), Accent("cedil", "\u0327")};
  constexpr std::array kOthers = {Accent("szlig", "ß"), Accent("aelig", "æ"), Accent("oelig", "œ"),
                                  Accent("oslash", "ø")};
  if (const auto* other = std::ranges::find(kOthers, LowerCase(name), &Accent::first);
      other != kOthers.end())
    return std::string(other->second);
  const auto* accent = std::ranges::find(kAccents, name.substr(1), &Accent::first);
  return accent == kAccents.end() ? "" : std::string(name.substr(0, 1)).append(accent->second);
}

// One pass. What a template or a link holds is copied too, and is cut back when that closes.
class Stripper {
 public:
  Stripper(std::string& prose, std::string_view wikitext) : prose_(prose), rest_(wikitext) {}

  void Run() {
    StartLine();
    while (!rest_.empty()) {
      Copy(std::ranges::find_if(rest_, [](uint8_t c) { return kIsMarkup[c]; }) - rest_.begin());
      if (!rest_.empty() && !TakeMarkup()) Copy(1);
    }
  }

 private:
  struct Opening {
    char bracket;
    size_t place;  // In the prose.
  };

  void Copy(size_t count) {
    prose_ += rest_.substr(0, count);
    rest_.remove_prefix(count);
  }
  void SkipTo(size_t place) { rest_.remove_prefix(std::min(place, rest_.size())); }
  bool Take(std::string_view text) {
    if (!rest_.starts_with(text)) return false;
    SkipTo(text.size());
    return true;
  }

  bool TakeMarkup() {
    switch (const char c = rest_.front()) {
      case '<':
        return TakeComment() || TakeTag();
      case '{':
        return Take("{{") && Open(c);
      case '[':
        return Take("[[") ? Open(c) : Take("[");
      case '}':
        return Take("}}") && Close('{');
      case ']':
        return Take("]]") ? Close('[') : Take("]");
      case '|':
      case '!':
        return TakeCellMark();
      case '&':
        return TakeEntity();
      case ':':
        return TakeAddress();
      case '_':
        return TakeSwitch();
      case '\n':
        Copy(1);
        StartLine();
        return true;
      default:  // Two or more mark emphasis or a heading.
        if (rest_.size() < 2 || rest_[1] != c) return false;
        SkipTo(rest_.find_first_not_of(c));
        return true;
    }
  }

  bool Open(char bracket) {
    constexpr size_t kMaxDepth = 64;
    if (open_.size() < kMaxDepth) open_.push_back({bracket, prose_.size()});
    return true;
  }

  bool Close(char bracket) {
    const auto opening =
        std::ranges::find(open_.rbegin(), open_.rend(), bracket, &Opening::bracket);
    if (opening == open_.rend()) return true;
    const size_t place = opening->place;
    open_.erase(opening.base() - 1, open_.end());
    const std::string label(bracket == '[' ? LabelOf(std::string_view(prose_).substr(place)) : " ");
    prose_.replace(place, kNone, label);
    return true;
  }

  bool TakeComment() {
    if (!Take("<!--")) return false;
    SkipTo(rest_.find("-->"));
    Take("-->");
    return true;
  }

  bool TakeTag() {
    const size_t start = rest_.starts_with("</") ? 2 : 1;
    const size_t size =
        std::find_if_not(rest_.begin() + start, rest_.end(), IsAsciiLetter) - rest_.begin() - start;
    const size_t end = size > 0 ? rest_.find_first_of("<>", 1) : kNone;
    if (end == kNone || rest_[end] != '>') return false;
    const std::string name = LowerCase(rest_.substr(start, size));
    const bool opens = start == 1 && rest_[end - 1] != '/';
    SkipTo(end + 1);
    if (name != "sub" && name != "sup") prose_ += ' ';
    const size_t kind = std::ranges::find(kDropped, name) - kDropped.begin();
    if (!opens || kind == kDropped.size() || is_never_closed_[kind]) return true;
    const size_t closing = rest_.find("</" + name);
    is_never_closed_[kind] = closing == kNone;
    if (closing != kNone) SkipTo(closing);
    return true;
  }

  void StartLine() {
    cell_ = kNone;
    if (!open_.empty()) return;
    SkipTo(rest_.find_first_not_of(" *#:;"));
    if (Take("{|") || Take("|-")) return SkipTo(rest_.find('\n'));
    if (!Take("|}") && (Take("|+") || Take("|") || Take("!"))) cell_ = prose_.size();
  }

  // A cell's attributes stand before a single bar.
  bool TakeCellMark() {
    if (cell_ == kNone || !open_.empty()) return false;
    if (Take("||") || Take("!!")) {
      cell_ = (prose_ += ' ').size();
      return true;
    }
    if (!Take("|")) return false;
    prose_.resize(cell_);
    return true;
  }

  // The named ones that are not Latin letters become spaces, since most are dashes and signs.
  bool TakeEntity() {
    constexpr size_t kLongest = 10;
    const size_t end = rest_.substr(0, kLongest).find_first_of(" ;&\n", 1);
    if (end == kNone || end < 3 || rest_[end] != ';') return false;
    if (const std::string letter = AccentedLetter(rest_.substr(1, end - 1)); !letter.empty()) {
      prose_ += letter;
      SkipTo(end + 1);
      return true;
    }
    int32_t code_point = rest_.starts_with("&amp;") ? U'&' : U' ';
    const bool is_hex = (rest_[2] | 0x20) == 'x';
    if (rest_[1] == '#')
      std::from_chars(&rest_[is_hex ? 3 : 2], &rest_[end], code_point, is_hex ? 16 : 10);
    if (code_point < ' ' || !utf8proc_codepoint_valid(code_point)) code_point = ' ';
    std::array<utf8proc_uint8_t, 4> bytes{};
    prose_.append(bytes.begin(), bytes.begin() + utf8proc_encode_char(code_point, bytes.data()));
    SkipTo(end + 1);
    return true;
  }

  // Its scheme has been copied already.
  bool TakeAddress() {
    if (!Take("://")) return false;
    const size_t floor =
        std::max(open_.empty() ? 0 : open_.back().place, cell_ == kNone ? 0 : cell_);
    while (prose_.size() > floor && IsAsciiLetter(prose_.back())) prose_.pop_back();
    SkipTo(rest_.find_first_of(" \t\n]|}<"));
    return true;
  }

  // Such as __NOTOC__.
  bool TakeSwitch() {
    if (!rest_.starts_with("__")) return false;
    const size_t end =
        std::find_if_not(rest_.begin() + 2, rest_.end(), IsAsciiLetter) - rest_.begin();
    if (!rest_.substr(end).starts_with("__")) return false;
    SkipTo(end + 2);
    return true;
  }

  std::string& prose_;
  std::string_view rest_;
  std::vector<Opening> open_;
  size_t cell_ = kNone;  // Where in the prose the cell of a table starts, on a line of cells.
  std::bitset<kDropped.size()> is_never_closed_;
};

}  // namespace

void AssignProse(std::string& prose, std::string_view wikitext) {
  prose.clear();
  Stripper(prose, wikitext).Run();
}

}  // namespace latent::formats
