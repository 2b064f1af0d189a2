#include "tune/mert.h"

namespace mtrain {
namespace {

using Sentence = CandidatePool::Sentence;

constexpr int kMaxSweeps = 6;
constexpr double kLeastGain = 5e-5;

void project(const Sentence& sentence, const Features& direction, std::vector<float>& values) {
    values.assign(sentence.counts.size(), 0);
    for (int feature = 0; feature < kFeatureCount; ++feature) {
        const float factor = direction[feature], *column = sentence.columns[feature].data();
        if (factor == 0) continue;
        for (size_t i = 0; i < values.size(); ++i) values[i] += factor * column[i];
    }
}

// One ascent. Along a direction, each candidate's score is a line, and BLEU changes only where the
// upper envelope of a sentence's lines bends.
class Climber {
public:
    Climber(const std::vector<Sentence>& sentences, double reference_words, const Prior& prior, float reach)
        : sentences_(sentences),
          reference_words_(reference_words),
          prior_(prior),
          reach_(reach),
          scores_(sentences.size()) {}

    std::pair<Features, double> climb(const Features& start, const std::vector<Features>& directions) {
        weights_ = start;
        for (size_t i = 0; i < sentences_.size(); ++i) project(sentences_[i], weights_, scores_[i]);
        double value = objective_here();
        for (int sweep = 0; sweep < kMaxSweeps; ++sweep) {
            const double before = value;
            for (const Features& direction : directions) {
                auto [step, reached] = best_step(direction);
                if (reached < value + kLeastGain / 10) continue;
                move(direction, step);
                value = reached;
            }
            if (value < before + kLeastGain) break;
        }
        return {weights_, objective_here()};
    }

private:
    struct Bend {
        float step;
        const BleuCounts *before, *after;
    };

    double penalty(const Features& direction, double step) const {
        double distance = 0;
        for (int i = 0; i < kFeatureCount; ++i) {
            double difference = weights_[i] + step * direction[i] - prior_.weights[i];
            distance += difference * difference;
        }
        return prior_.strength * distance;
    }

    double objective_here() const {
        BleuCounts counts;
        for (size_t i = 0; i < sentences_.size(); ++i) {
            if (scores_[i].empty()) continue;
            counts.add(
                sentences_[i].counts[std::max_element(scores_[i].begin(), scores_[i].end()) - scores_[i].begin()]);
        }
        return counts.bleu(reference_words_) - penalty({}, 0);
    }

    void move(const Features& direction, float step) {
        for (int i = 0; i < kFeatureCount; ++i) weights_[i] += step * direction[i];
        for (size_t i = 0; i < sentences_.size(); ++i) {
            project(sentences_[i], direction, slopes_);
            for (size_t line = 0; line < slopes_.size(); ++line) scores_[i][line] += step * slopes_[line];
        }
    }

    std::pair<float, double> best_step(const Features& direction) {
        bends_.clear();
        BleuCounts counts;
        for (size_t i = 0; i < sentences_.size(); ++i) {
            if (scores_[i].empty()) continue;
            project(sentences_[i], direction, slopes_);
            counts.add(trace_envelope(scores_[i].data(), sentences_[i].counts.data()));
        }
        std::sort(bends_.begin(), bends_.end(), [](const Bend& a, const Bend& b) { return a.step < b.step; });

        std::pair<float, double> best{0, -INFINITY};
        float from = -reach_;
        for (size_t i = 0; i <= bends_.size(); ++i) {
            const float to = i < bends_.size() ? bends_[i].step : reach_;
            if (to - from > 1e-5f) {  // narrower ranges are rounding noise
                float middle = (from + to) / 2;
                double value = counts.bleu(reference_words_) - penalty(direction, middle);
                if (value > best.second) best = {middle, value};
            }
            if (i < bends_.size()) counts.add(*bends_[i].before, -1), counts.add(*bends_[i].after);
            from = to;
        }
        return best;
    }

    // Records the bends within reach, and returns the counts of the candidate that wins at the left end.
    const BleuCounts& trace_envelope(const float* scores, const BleuCounts* counts) {
        const float* slopes = slopes_.data();
        const uint32_t size = uint32_t(slopes_.size());
        uint32_t left = 0, right = 0;
        float left_best = -INFINITY, right_best = -INFINITY;
        for (uint32_t line = 0; line < size; ++line) {
            float rise = reach_ * slopes[line];
            if (scores[line] - rise > left_best) left_best = scores[line] - rise, left = line;
            if (scores[line] + rise > right_best) right_best = scores[line] + rise, right = line;
        }
        if (!(slopes[right] > slopes[left])) return counts[left];

        // Any other line of the envelope passes above the crossing of these two. Few do, so nothing is sorted.
        const float crossing = (scores[left] - scores[right]) / (slopes[right] - slopes[left]);
        const float height = scores[left] + crossing * slopes[left];
        lines_.resize(size + 1);
        uint32_t kept = 0;
        for (uint32_t line = 0; line < size; ++line) {
            lines_[kept] = line;
            kept += scores[line] + crossing * slopes[line] > height;
        }
        lines_[kept++] = right;
        for (uint32_t current = left, next; current != right; current = next) {
            float nearest = INFINITY;
            next = current;
            uint32_t steeper = 0;
            for (uint32_t i = 0; i < kept; ++i) {
                const uint32_t line = lines_[i];
                if (!(slopes[line] > slopes[current])) continue;
                lines_[steeper++] = line;
                float step = (scores[current] - scores[line]) / (slopes[line] - slopes[current]);
                if (step < nearest) nearest = step, next = line;
            }
            if (!(nearest < reach_)) break;
            kept = steeper;
            bends_.push_back({std::max(nearest, -reach_), &counts[current], &counts[next]});
        }
        return counts[left];
    }

    const std::vector<Sentence>& sentences_;
    const double reference_words_;
    const Prior& prior_;
    const float reach_;
    Features weights_;
    std::vector<std::vector<float>> scores_;  // of every candidate under the current weights
    std::vector<float> slopes_;
    std::vector<uint32_t> lines_;
    std::vector<Bend> bends_;
};

}  // namespace

CandidatePool::CandidatePool(const std::vector<std::string>& references) {
    for (const std::string& reference : references) {
        reference_words_ += sentences_.emplace_back(reference).reference.words();
    }
}

size_t CandidatePool::extend(const Decoder& decoder, const std::vector<Input>& inputs, size_t first, size_t count,
                             int threads) {
    std::atomic<size_t> added{0};
    parallel_for(inputs.size(), threads,
                 [&](size_t i) { added += add(first + i, decoder.translate(inputs[i], count, true)); });
    return added;
}

size_t CandidatePool::add(size_t index, const std::vector<Result>& results) {
    Sentence& sentence = sentences_.at(index);
    const size_t before = sentence.counts.size();
    sentence.latest_best = Ngrams(results.at(0).text).against(sentence.reference);
    for (const Result& result : results) {
        uint64_t key = hash_bytes({reinterpret_cast<const char*>(result.features.data()), sizeof result.features});
        if (!sentence.known.insert(combine(key, hash_bytes(result.text))).second) continue;
        sentence.counts.push_back(Ngrams(result.text).against(sentence.reference));
        for (int i = 0; i < kFeatureCount; ++i) sentence.columns[i].push_back(result.features[i]);
    }
    return sentence.counts.size() - before;
}

double CandidatePool::decoded_bleu() const {
    BleuCounts counts;
    for (const Sentence& sentence : sentences_) counts.add(sentence.latest_best);
    return counts.bleu(reference_words_);
}

std::vector<std::pair<Features, double>> CandidatePool::climb(const std::vector<Features>& starts,
                                                              const std::vector<Features>& directions,
                                                              const Prior& prior, double longest_step,
                                                              int threads) const {
    std::vector<std::pair<Features, double>> peaks(starts.size());
    parallel_for(starts.size(), threads, [&](size_t i) {
        peaks[i] = Climber(sentences_, reference_words_, prior, float(longest_step)).climb(starts[i], directions);
    });
    return peaks;
}

}  // namespace mtrain
