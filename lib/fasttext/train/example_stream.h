// What a model is taught from a text: the labels of its lines, or the neighbours of its words.
#pragma once

#include <functional>
#include <memory>

#include "formats/fasttext/fasttext_model.h"
#include "lib/fasttext/features.h"
#include "lib/fasttext/train/learner.h"
#include "lib/fasttext/train/train_options.h"
#include "lib/fasttext/train/training_text.h"
#include "lib/parallel/thread_pool.h"

namespace latent::fasttext {

// One thread's way through the text. Like fastText's, it is not confined to its share.
class Teacher {
 public:
  virtual ~Teacher() = default;

  // Teaches the next example, and returns how many tokens it counts for.
  virtual size_t Teach(Learner& learner, float rate) = 0;
};

// Makes the teacher for a worker of the pool. It holds what they share.
using Lessons = std::function<std::unique_ptr<Teacher>(int worker)>;

// All of it outlives the lessons.
struct LessonSources {
  const TrainingText& text;
  const formats::FastTextModel& model;
  const Features& features;
  const TrainOptions& options;
  parallel::ThreadPool& pool;
};

// For the functions below: makes one Shared, and a OneTeacher of it for each worker.
template <class Shared, class OneTeacher>
Lessons MakeLessons(const LessonSources& sources) {
  return [shared = std::make_shared<const Shared>(sources), sources](int worker) {
    return std::make_unique<OneTeacher>(*shared, sources, worker);
  };
}

// In training, as in fastText, a literal </s> ends an example too.
Lessons LabelLessons(const LessonSources& sources);
Lessons AugmentedLabelLessons(const LessonSources& sources);

// Skipgram and cbow.
Lessons ContextLessons(const LessonSources& sources);

}  // namespace latent::fasttext
