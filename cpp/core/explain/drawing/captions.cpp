#include "captions.hpp"

#include "../../support/text.hpp"
#include "../output_names.hpp"
#include "../rule_text.hpp"
#include "member_title.hpp"
#include "palette.hpp"

namespace vectorforge {

namespace {

constexpr size_t kMostBoxes = 1023, kUsualLeaves = 32, kUsualDepth = 8;
constexpr Digits kDrawingDigits{5, 4, 2};
// In characters.
constexpr size_t kLongestName = 48, kLongestLabel = 36, kLongestCell = 24, kLongestList = 150;
// The most classes whose shares are written out in a box and in the table, and the most targets.
constexpr size_t kSharesInBox = 4, kSharesInTable = 12, kTargetsInTable = 6;
constexpr double kDarkestFill = 0.5;  // Black text stays easy to read on it.
const char kOtherClasses[] = "#e5e5e5";

size_t usual_depth(const FlatTree& tree, const std::vector<u32>& depths) {
  std::vector<size_t> splits(kUsualDepth);
  for (size_t i = 0; i < depths.size(); ++i) {
    if (depths[i] < kUsualDepth) splits[depths[i]] += !tree.nodes[i].is_leaf();
  }
  size_t depth = 0;
  for (size_t leaves = 1; depth < kUsualDepth && (leaves += splits[depth]) <= kUsualLeaves;)
    ++depth;
  return depth;
}

// How many of the labels a list has room for.
size_t listed_labels(const Texts& labels) {
  size_t count = 0;
  for (size_t length = 0; count < labels.size(); ++count) {
    length += std::min(character_count(labels[count]), kLongestLabel) + 2;
    if (length > kLongestList) break;
  }
  return count;
}

Texts condition_words(const Model& model, const FlatTree& tree, const FlatNode& split, bool right,
                      int digits, const Wording& wording) {
  Condition condition(model, tree, split, right, digits, wording);
  // The heavier side takes every category that the other does not list, which may be shorter to
  // say.
  if (condition.test == "in" && listed_labels(condition.labels) < condition.labels.size() &&
      split.has(FlatNode::right_is_heavier) == right) {
    const Texts others = Condition(model, tree, split, !right, digits, wording).labels;
    if (listed_labels(others) == others.size())
      condition.test = "not in", condition.labels = others;
  }
  Texts words = words_of(shortened(condition.column, kLongestName));
  const size_t listed = listed_labels(condition.labels), rest = condition.labels.size() - listed;
  if (listed == 0) words.push_back(shortened(condition.test, kLongestLabel + 3));
  for (size_t k = 0; k < listed; ++k) {
    words.push_back((k == 0 ? condition.test + " {" : "") +
                    shortened(condition.labels[k], kLongestLabel) +
                    (k + 1 == condition.labels.size() ? "}" : ","));
  }
  if (rest) words.push_back("+" + std::to_string(rest) + " more}");
  if (condition.or_missing) words.push_back("or missing");
  return words;
}

// What the leaves of a tree of numbers hold.
std::string value_name(const Ensemble& ensemble) {
  if (!ensemble.trees_predict_y()) return "score";
  const CriterionSettings& criterion = ensemble.criterion->settings();
  if (ensemble.leaves_have_curves()) return "risk";
  if (criterion.name == "quantile") return "quantile " + format_number(criterion.quantile);
  if (criterion.name == "absolute_error") return "median";
  return ensemble.outcome.has_offset ? "rate" : "mean";
}

class Captioner {
 public:
  Captioner(const Model& model, size_t index, Digits digits, const Record& style)
      : model_(model),
        index_(index),
        tree_(model.ensemble.trees[index]),
        statistics_(shown_statistics(model, tree_)),
        details_(node_details(model.ensemble, tree_)),
        totals_(model, tree_, statistics_),
        digits_(digits),
        style_(style),
        wording_(model, style) {}

  TreeCaptions run(std::optional<size_t> max_depth) {
    add_nodes(max_depth ? *max_depth : usual_depth(tree_, statistics_.depth));
    if (model_.ensemble.trees_have_classes()) {
      describe_classes();
    } else if (model_.ensemble.has_joint_trees()) {
      describe_targets();
    } else {
      describe_numbers();
    }
    add_column(heading("n"), [&](size_t i) { return format_number(statistics_.rows[i]); });
    if (model_.ensemble.trees_have_classes() && is_weighted(tree_, statistics_)) {
      const auto weight = [&](size_t i) {
        return rounded(std::ldexp(statistics_.weight[i], tree_.weight_exponent), digits_.values);
      };
      add_column(heading("weight"), weight);
      add_to_leaves([&](size_t i) { return Texts{wording_.word("weight") + " " + weight(i)}; });
    }
    captions_.title = member_title(model_, index_, wording_);
    if (is_cut_off_) captions_.legend.push_back({{}, "... splits further"});
    return std::move(captions_);
  }

 private:
  void add_nodes(size_t max_depth) {
    const auto is_shown = [&](u32 depth) { return depth <= max_depth; };
    const auto count = std::count_if(statistics_.depth.begin(), statistics_.depth.end(), is_shown);
    if (static_cast<size_t>(count) > kMostBoxes)
      throw InputError(std::to_string(count) + " boxes are too many to draw; lower max_depth");
    walk_nodes(statistics_.depth, max_depth, [&](size_t i, size_t parent) {
      nodes_.push_back(i);
      NodeCaption& caption = captions_.nodes.emplace_back();
      caption.parent = *caption_of(parent);
      const bool is_cut_off = !tree_.nodes[i].is_leaf() && statistics_.depth[i] == max_depth;
      caption.is_last = tree_.nodes[i].is_leaf() || is_cut_off;
      if (i == 0) {
        caption.words = words_of(shortened(root_text(model_, index_, wording_), kLongestName));
      } else {
        caption.words = condition_words(model_, tree_, tree_.nodes[parent], i != parent + 1,
                                        digits_.thresholds, wording_);
      }
      if (is_cut_off) caption.words.back() += " ...", is_cut_off_ = true;
      caption.summary = {wording_.word("n") + " = " + format_number(statistics_.rows[i])};
    });
  }

  std::optional<size_t> caption_of(size_t node) const {
    const auto found = std::lower_bound(nodes_.begin(), nodes_.end(), node);
    if (found == nodes_.end() || *found != node) return std::nullopt;
    return static_cast<size_t>(found - nodes_.begin());
  }

  template <class TextOf>
  void add_column(Key heading, TextOf text_of) {
    captions_.headings.push_back(std::move(heading));
    for (size_t c = 0; c < nodes_.size(); ++c)
      captions_.nodes[c].cells.push_back(shortened(text_of(nodes_[c]), kLongestCell));
  }

  Key heading(const std::string& word) const { return {{}, wording_.word(word)}; }

  // Where there is no table, a last node's box says the rest of its row.
  template <class PhrasesOf>
  void add_to_leaves(PhrasesOf phrases_of) {
    for (size_t c = 0; c < nodes_.size(); ++c) {
      if (!captions_.nodes[c].is_last) continue;
      Texts& summary = captions_.nodes[c].summary;
      for (const std::string& phrase : phrases_of(nodes_[c])) {
        summary.back() += summary.size() == 1 ? ":" : ",";
        summary.push_back(phrase);
      }
    }
  }

  // The colour of a tree that has no classes.
  std::string only_colour() const { return series_colours(model_, style_, {""})[0]; }

  // The classes that get a colour, in their declared order: all, or else the heaviest.
  std::vector<NamedOutput> coloured_classes() const {
    std::vector<NamedOutput> classes = named_outputs(model_);
    if (classes.size() <= kPaletteSize) return classes;
    Numbers weights(classes.size());
    for_each_distribution(tree_, [&](size_t i, Span<const LeafEntry> entries) {
      for (size_t k = 0; i == 0 && k < entries.size; ++k)
        weights[entries[k].output] = entries[k].value;
    });
    std::stable_sort(classes.begin(), classes.end(), [&](const auto& a, const auto& b) {
      return weights[a.position] > weights[b.position];
    });
    classes.resize(kPaletteSize);
    return classes;
  }

  std::string share_text(double share) const {
    if (digits_.percents > 2 || share == 0 || share >= 0.1)
      return percent_text(share, digits_.percents);
    return share < 0.005 ? "<1%" : format_number(std::round(100 * share)) + "%";
  }

  void describe_classes() {
    const std::vector<NamedOutput> classes = coloured_classes();
    const size_t count = classes.size();
    // A class's slot is its place in `classes`. The last slot is for all the others.
    std::vector<size_t> slots(model_.classes.size(), count);
    Texts names;
    for (const NamedOutput& each : classes) names.push_back(each.name);
    const Texts colours = series_colours(model_, style_, names);
    captions_.bars_are_shares = true;
    for (size_t slot = 0; slot < count; ++slot) {
      slots[classes[slot].position] = slot;
      captions_.legend.push_back(
          {{colours[slot]}, shortened(wording_.name(names[slot]), kLongestName)});
    }
    if (count < slots.size()) captions_.legend.push_back({{kOtherClasses}, "other classes"});
    std::vector<Numbers> shares(nodes_.size(), Numbers(count + 1));
    for_each_distribution(tree_, [&](size_t i, Span<const LeafEntry> entries) {
      const std::optional<size_t> c = caption_of(i);
      for (size_t k = 0; c && k < entries.size; ++k)
        shares[*c][slots[entries[k].output]] += entries[k].value / statistics_.weight[i];
    });
    const auto predicted = [&](size_t i) { return static_cast<size_t>(statistics_.value[i]); };
    const auto label = [&](size_t i) { return wording_.name(model_.classes.label(predicted(i))); };

    for (size_t c = 0; c < nodes_.size(); ++c) {
      NodeCaption& caption = captions_.nodes[c];
      const size_t i = nodes_[c], own = slots[predicted(i)];
      const double share = std::min(1.0, statistics_.share[i]);
      caption.fill = own == count
                         ? kOtherClasses
                         : tint(colours[own], kDarkestFill * (0.15 + 0.85 * share * share));
      Texts parts;
      double from = 0;
      for (size_t slot = 0; slot <= count; from += shares[c][slot++]) {
        if (count <= kSharesInBox && slot < count) parts.push_back(share_text(shares[c][slot]));
        if (shares[c][slot] == 0) continue;
        caption.bar.push_back(
            {from, from + shares[c][slot], slot == count ? kOtherClasses : colours[slot]});
      }
      if (count > kSharesInBox) parts = {shortened(label(i), 16), "(" + share_text(share) + ")"};
      caption.summary = {caption.summary[0] + ":", join(parts, " ")};
      if (caption.is_last && count <= kSharesInBox)
        caption.summary.insert(caption.summary.begin(), shortened(label(i), kLongestCell) + ",");
    }

    add_column(heading("class"), label);
    captions_.bar_before = 1;
    if (count > kSharesInTable)
      return add_column(heading("share"),
                        [&](size_t i) { return share_text(statistics_.share[i]); });
    for (size_t slot = 0; slot < count; ++slot) {
      add_column({{colours[slot]}, ""},
                 [&](size_t i) { return share_text(shares[*caption_of(i)][slot]); });
    }
  }

  void describe_targets() {
    const std::vector<TargetColumn>& targets = model_.ensemble.outcome.targets;
    captions_.has_bars = false;
    const std::string fill = tint(only_colour(), 0.12);
    for (NodeCaption& caption : captions_.nodes) caption.fill = fill;
    for (size_t j = 0; j < std::min(targets.size(), kTargetsInTable); ++j) {
      const std::string name =
          shortened(wording_.name(target_name(targets[j].name, j)), kLongestCell);
      const auto text_of = [&](size_t i) {
        return target_text(targets[j], details_[i * targets.size() + j], digits_.values, wording_);
      };
      add_column({{}, name}, text_of);
      add_to_leaves(
          [&](size_t i) { return Texts{name + " " + shortened(text_of(i), kLongestCell)}; });
    }
    if (targets.size() <= kTargetsInTable) return;
    captions_.legend.push_back({{},
                                "the first " + std::to_string(kTargetsInTable) + " of " +
                                    std::to_string(targets.size()) + " outputs"});
  }

  void describe_numbers() {
    const bool is_survival = model_.ensemble.leaves_have_curves();
    const std::string name = wording_.word(value_name(model_.ensemble)), colour = only_colour();
    double low = kInfinity, high = -kInfinity;
    for (const size_t i : nodes_)
      low = std::min(low, statistics_.value[i]), high = std::max(high, statistics_.value[i]);
    const auto text_of = [&](double value) {
      // The value of a boosted tree's root should be 0, so its rounding error is hidden.
      const bool is_noise =
          !model_.ensemble.trees_predict_y() && std::fabs(value) < 1e-12 * std::max(-low, high);
      return is_survival ? risk_text(value)
                         : rounded(is_noise ? 0 : value, digits_.values, /*decimals=*/0);
    };
    // Where a value lies from `from` to `to`. Halving keeps the differences finite.
    const auto place = [](double value, double from, double to) {
      return from / 2 < to / 2 ? (value / 2 - from / 2) / (to / 2 - from / 2) : 0.5;
    };
    const auto shade = [&](double level) {
      return tint(colour, kDarkestFill * (0.06 + 0.94 * level));
    };
    const auto on_bar = [&](double value) {
      return place(value, std::min(low, 0.0), std::max(high, 0.0));
    };

    for (size_t c = 0; c < nodes_.size(); ++c) {
      NodeCaption& caption = captions_.nodes[c];
      const double value = statistics_.value[nodes_[c]];
      caption.fill = shade(place(value, low, high));
      caption.summary = {caption.summary[0] + ":", name + " " + text_of(value)};
      if (caption.is_last)
        caption.bar = {{on_bar(std::min(value, 0.0)), on_bar(std::max(value, 0.0)), colour}};
    }
    add_column({{}, name}, [&](size_t i) { return text_of(statistics_.value[i]); });
    if (is_survival) describe_medians();
    describe_exposure();
    if (low == high) return;
    Key scale{{}, name + " from " + text_of(low) + " to " + text_of(high)};
    for (int step = 0; step <= 4; ++step) scale.swatches.push_back(shade(step / 4.0));
    captions_.legend.push_back(std::move(scale));
  }

  void describe_medians() {
    add_column({{}, wording_.time_heading("median time")},
               [&](size_t i) { return median_text(details_[i], digits_.values); });
    add_to_leaves([&](size_t i) {
      return Texts{wording_.word("median") + " " +
                   median_text(details_[i], digits_.values, wording_)};
    });
  }

  void describe_exposure() {
    const auto add_sums = [&](Key name, const Numbers& sums) {
      if (sums.empty()) return;
      add_column(std::move(name),
                 [&](size_t i) { return rounded(sums[i], digits_.values, /*decimals=*/0); });
    };
    const bool is_survival = model_.ensemble.outcome.is_survival();
    add_sums(heading("events"), totals_.events);
    add_sums({{}, wording_.time_heading(is_survival ? "time at risk" : "exposure")},
             totals_.exposure);
    add_to_leaves([&](size_t i) {
      return exposure_phrases(model_.ensemble, totals_, i, digits_.values, wording_);
    });
  }

  const Model& model_;
  const size_t index_;
  const FlatTree& tree_;
  const NodeStatistics statistics_;
  const Numbers details_;
  const NodeExposure totals_;
  const Digits digits_;
  const Record& style_;
  const Wording wording_;
  std::vector<size_t> nodes_;  // the node of each caption
  TreeCaptions captions_;
  bool is_cut_off_ = false;
};

bool starts_character(char byte) { return (byte & 0xc0) != 0x80; }

}  // namespace

TreeCaptions caption_tree(const Model& model, size_t tree, std::optional<size_t> max_depth,
                          std::optional<int> digits, const Record& style) {
  return Captioner(model, tree, digits ? Digits{*digits, *digits, *digits} : kDrawingDigits, style)
      .run(max_depth);
}

Texts words_of(const std::string& text) {
  Texts words;
  for (size_t start = 0, end; start < text.size(); start = end + 1) {
    end = std::min(text.find(' ', start), text.size());
    words.push_back(text.substr(start, end - start));
  }
  return words;
}

size_t character_count(const std::string& text) {
  return static_cast<size_t>(std::count_if(text.begin(), text.end(), starts_character));
}

std::string shortened(const std::string& text, size_t most) {
  std::vector<size_t> starts;
  for (size_t i = 0; i < text.size(); ++i) {
    if (starts_character(text[i])) starts.push_back(i);
  }
  if (starts.size() <= most) return text;
  const size_t end = most / 3 - 1;
  return text.substr(0, starts[most - end - 3]) + "..." + text.substr(starts[starts.size() - end]);
}

}  // namespace vectorforge
