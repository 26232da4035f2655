#include "formats/wiki_dump.h"

#include <expat.h>
#include <fmt/format.h>

#include <exception>
#include <new>
#include <utility>

#include "formats/format_error.h"
#include "formats/limits.h"
#include "formats/text.h"

namespace latent::formats {

class WikiDumpParser::Handler {
 public:
  Handler() {
    if (!parser_) throw std::bad_alloc();
    XML_SetUserData(parser_.get(), this);
    XML_SetElementHandler(
        parser_.get(),
        [](void* self, const char* name, const char** /*attributes*/) {
          Call<&Handler::Start>(self, name);
        },
        [](void* self, const char* name) { Call<&Handler::End>(self, name); });
    XML_SetCharacterDataHandler(parser_.get(), [](void* self, const char* text, int size) {
      Call<&Handler::Add>(self, {text, static_cast<size_t>(size)});
    });
  }

  void Feed(std::string_view bytes, std::deque<WikiArticle>& articles) {
    articles_ = &articles;
    if (XML_Parse(parser_.get(), bytes.data(), static_cast<int>(bytes.size()),
                  bytes.empty() ? 1 : 0) == XML_STATUS_OK)
      return;
    if (fault_) std::rethrow_exception(fault_);
    throw FormatError(bytes.empty() ? "truncated: the dump ends before </mediawiki>"
                                    : fmt::format("bad XML: {}",
                                                  XML_ErrorString(XML_GetErrorCode(parser_.get()))),
                      XML_GetCurrentLineNumber(parser_.get()));
  }

 private:
  static constexpr int kPageDepth = 2;

  // An exception must not pass through Expat.
  template <void (Handler::*kMethod)(std::string_view)>
  static void Call(void* self, std::string_view text) {
    auto& handler = *static_cast<Handler*>(self);
    try {
      if (!handler.fault_) (handler.*kMethod)(text);
    } catch (...) {
      handler.fault_ = std::current_exception();
      XML_StopParser(handler.parser_.get(), XML_FALSE);
    }
  }

  void Start(std::string_view name) {
    RequireWithinLimit(++depth_, "levels of elements", kMaxNesting);
    field_ = nullptr;
    if (depth_ == kPageDepth) {
      page_ = {.position = static_cast<uint64_t>(XML_GetCurrentByteIndex(parser_.get()))};
      namespace_ = "0";
      is_redirect_ = false;
    } else if (depth_ == kPageDepth + 1) {
      field_ = name == "id"      ? &page_.id
               : name == "title" ? &page_.title
               : name == "ns"    ? &namespace_
                                 : nullptr;
      is_redirect_ |= name == "redirect";
    } else if (depth_ == kPageDepth + 2 && name == "text") {
      field_ = &page_.wikitext;
    }
    if (field_ != nullptr) field_->clear();
  }

  void Add(std::string_view text) {
    if (field_ != nullptr)
      RequireWithinLimit((*field_ += text).size(), "bytes in a page", kMaxLineBytes);
  }

  void End(std::string_view name) {
    field_ = nullptr;
    if (depth_-- == kPageDepth && name == "page" && Trimmed(namespace_) == "0" && !is_redirect_)
      articles_->push_back(std::move(page_));
  }

  std::unique_ptr<XML_ParserStruct, decltype(&XML_ParserFree)> parser_{XML_ParserCreate(nullptr),
                                                                       XML_ParserFree};
  std::deque<WikiArticle>* articles_ = nullptr;
  std::exception_ptr fault_;
  int depth_ = 0;
  std::string* field_ = nullptr;  // Takes the text of the element that is open.
  WikiArticle page_;
  std::string namespace_;
  bool is_redirect_ = false;
};

WikiDumpParser::WikiDumpParser() : handler_(std::make_unique<Handler>()) {}
WikiDumpParser::~WikiDumpParser() = default;

void WikiDumpParser::Feed(std::string_view bytes, std::deque<WikiArticle>& articles) {
  handler_->Feed(bytes, articles);
}

}  // namespace latent::formats
