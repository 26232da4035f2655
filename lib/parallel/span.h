// Accounts for a job's work, which is all its CPU time, and its span, which is the longest chain of
// that in which each step needs the one before. Work over span bounds what any number of cores can
// gain, and can be measured on one.
//
// Each thread has a depth: the span of all that has led to its present step. The calls do nothing,
// unless the benchmark preloads scripts/benchmark/span_account.cc.
#pragma once

#include <typeinfo>

namespace latent::parallel::span {

using Depth = double;

// Counts the thread's CPU time since its last call here, and returns its depth.
Depth Now();

// Starts a step at this depth. The time since the last call was spent waiting, and does not count.
void ResumeAt(Depth depth);

// The same as Now, before a loop or a pipeline that is named by the type of its task.
Depth Fork(const std::type_info& task);

// The same as ResumeAt, after it.
void Join(const std::type_info& task, Depth start, Depth end);

// Time that a pipeline spent in one of its two serial stages.
void NoteStage(const char* stage, double seconds);

}  // namespace latent::parallel::span
