#include "exports.hpp"

#include "../export/c_source.hpp"
#include "../export/sql.hpp"
#include "../export/translation.hpp"

namespace vectorforge {

static const Texts& texts_of(const Record& arguments, const std::string& name,
                             bool takes_several = false) {
  const auto* texts = std::get_if<Texts>(arguments.find(name));
  if (!texts || texts->empty() || (texts->size() > 1 && !takes_several))
    throw InputError(name + " must be a name, as text");
  return *texts;
}

Record export_model(std::string_view model_file, const std::string& target,
                    const Record& arguments) {
  Program program;
  translate(model_file, program);
  if (target == "program") return program_arrays(program);
  Record answer;
  answer.texts("text").push_back(target == "c"
                                     ? write_c(program, texts_of(arguments, "name")[0])
                                     : write_sql(program, texts_of(arguments, "table", true),
                                                 texts_of(arguments, "dialect")[0]));
  return answer;
}

}  // namespace vectorforge
