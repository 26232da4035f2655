// The XML that MediaWiki exports, such as Wikipedia's pages-articles dumps.
#pragma once

#include <cstdint>
#include <deque>
#include <memory>
#include <string>
#include <string_view>

namespace latent::formats {

inline constexpr std::string_view kWikiDumpRoot = "<mediawiki";

struct WikiArticle {
  uint64_t position = 0;  // Of its page, in the bytes of the dump.
  std::string id;
  std::string title;
  std::string wikitext;  // Of its last revision.
};

// Articles are the pages of the main namespace that are not redirects.
class WikiDumpParser {
 public:
  WikiDumpParser();
  ~WikiDumpParser();
  WikiDumpParser(const WikiDumpParser&) = delete;
  WikiDumpParser& operator=(const WikiDumpParser&) = delete;

  // Takes the next bytes, or none at the end, and adds the articles that end in them. Those before
  // a fault are added before its FormatError is thrown.
  void Feed(std::string_view bytes, std::deque<WikiArticle>& articles);

 private:
  class Handler;
  std::unique_ptr<Handler> handler_;
};

}  // namespace latent::formats
