// The user's own names for what rules and plots say.
#pragma once

#include "../model/model.hpp"

namespace vectorforge {

// Each key of the argument `labels` stands for one kind of thing, which is the first of these that
// it matches: a feature, class or output; a category, alone or as "column=category"; or a word of
// the plots, such as "all rows". So renaming the class "yes" leaves a column's "yes" as it is.
class Wording {
 public:
  Wording() = default;
  // Reads the arguments `labels` and `time_unit`, and refuses a key that matches nothing.
  // `other_names` are further things that may be renamed, such as the rows of a table.
  Wording(const Model& model, const Record& arguments, const Texts& other_names = {});

  // Without a label, these give the name as it is, or in quotes if `quotes` and it could be
  // misread.
  std::string name(const std::string& own, bool quotes = true) const;
  std::string category(const std::string& column, const std::string& own, bool quotes = true) const;
  std::string word(const std::string& own) const;

  // A survival time as "200 days", and a heading as "median time (days)", if times have a unit.
  std::string time(const std::string& number) const;
  std::string time_heading(const std::string& own) const;

 private:
  std::map<std::string, std::string> names_, categories_, words_;
  std::string time_unit_;
};

// The elements of an argument that must be text, or none if it is absent or empty. `expected`
// completes "it must be".
Texts texts_of(const Record& arguments, const std::string& name, const std::string& expected = "");

// A class as the model spells it, or else the key unchanged. So R's "TRUE" is the class "true".
std::string as_class_label(const Model& model, const std::string& key);

}  // namespace vectorforge
