// Turns JSON Lines into fastText's labelled lines, for training and testing.
#pragma once

#include <string>

#include "lib/data/error_counter.h"
#include "lib/data/line_reader.h"
#include "lib/fasttext/token.h"

namespace latent::fasttext {

// How examples are written down.
struct ExampleFormat {
  std::string label_prefix{kDefaultLabelPrefix};
  std::string field;        // The text's place in a JSON record; empty for fastText's own format.
  std::string label_field;  // Holds a label, a list of them, or null.
  data::OnError on_error = data::OnError::kFail;
};

// What was wrong with the lines read so far.
struct ExampleFaults {
  data::ErrorCounter skipped;
  data::ErrorCounter invalid_utf8;

  void Merge(const ExampleFaults& later) {
    skipped.Merge(later.skipped);
    invalid_utf8.Merge(later.invalid_utf8);
  }
  void Report(data::Observer& observer) const {
    invalid_utf8.Report(observer, data::kInvalidUtf8Summary);
    skipped.Report(observer, "lines skipped");
  }
};

// Rewrites a block of JSON records in place, and leaves plain text as it is. Blanks around a label
// are dropped, and those inside become underscores. Words of the text that would pass for labels or
// for </s> are left out.
ExampleFaults ToLabelledLines(data::LineBlock& block, const ExampleFormat& format);

}  // namespace latent::fasttext
