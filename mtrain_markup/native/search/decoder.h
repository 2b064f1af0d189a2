// A model with its weights and search settings.
#pragma once

#include "search/options.h"

namespace mtrain {

class Decoder {
public:
    Decoder(Model model, const Features& weights, const Settings& settings);

    // The best translations, at least one, best first. Several threads may call this at once.
    std::vector<Result> translate(const Input& input, size_t count, bool distinct) const;

private:
    OptionSource source_;
    Settings settings_;
};

}  // namespace mtrain
