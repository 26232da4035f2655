// ft-quantize: makes a fastText model smaller.
#include <string>

#include "lib/cli/command.h"
#include "lib/fasttext/compact.h"

int main(int argc, char** argv) {
  using namespace latent;
  using formats::RowType;
  cli::Command command({"ft-quantize", "Make a fastText model smaller, and faster to predict with.",
                        "ft-quantize languages.bin --rows int8 -o languages.int8"});
  std::string model_path;
  std::string output_path;
  RowType rows = RowType::kFloat;
  int threads = 0;

  command.Input("MODEL", model_path, "A fastText model").Required();
  command
      .Choice("--rows", rows, {{"f16", RowType::kHalf}, {"int8", RowType::kInt8}},
              "Store the input rows at a half or a quarter of the size")
      .Required();
  command.Threads(threads);
  command.Output(output_path, "The smaller model").Required();

  return command.Run(argc, argv, [&] {
    io::Output output = command.OpenOutput(output_path, cli::Command::Content::kBinary);
    parallel::ThreadPool pool(threads);
    fasttext::WriteCompacted(fasttext::ModelFile(model_path), rows, pool, output.sink());
    output.Commit();
  });
}
