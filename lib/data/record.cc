#include "lib/data/record.h"

namespace latent::data {

std::vector<std::string> RequiredFields(const RecordInputs& inputs, const RecordRequest& request) {
  std::vector<std::string> fields = inputs.fields;
  fields.insert(fields.end(), request.value_fields.begin(), request.value_fields.end());
  if (!inputs.id_field.empty() && fields.empty())
    throw formats::OptionError("only records with fields have an id field",
                               formats::Restatement{"--id-field needs --field"});
  if (inputs.plain && !fields.empty())
    throw formats::OptionError("plain text has no fields",
                               formats::Restatement{"choose --plain or --field, not both"});
  if (!inputs.id_field.empty()) fields.push_back(inputs.id_field);
  return fields;
}

}  // namespace latent::data
