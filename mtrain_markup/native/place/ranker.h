// Running the small networks of placement/learned/ranker.py.
#pragma once

#include "place/describer.h"
#include "util/portability.h"

namespace mtrain {

class Ranker {
public:
    static constexpr int FIRST = 96, SECOND = 32;  // hidden units

    // Views of the arrays, whose first axis runs over the networks. They read the dense `columns`, and the first
    // `slots` of the lexical ones.
    struct Weights {
        const uint16_t* lexical;  // half precision
        const float *first, *second, *output;
    };
    Ranker(Weights weights, int networks, std::vector<int> columns, int slots)
        : weights_(weights), networks_(networks), slots_(slots), columns_(std::move(columns)) {
        for (int column : columns_) {
            if (runs_.empty() || runs_.back().first + runs_.back().second != column) runs_.emplace_back(column, 0);
            ++runs_.back().second;
        }
    }

    int narrowest_row() const { return 1 + *std::max_element(columns_.begin(), columns_.end()); }

    // The log probability of each of these rows of one element. With `most`, only a shortlist of them:
    // the best by the first network, as far as their log probability is within `reach` of the very best.
    std::vector<std::pair<int, float>> rank(const float* dense, size_t width, const uint32_t* lexical,
                                            std::vector<int> rows, size_t most, float reach) const {
        std::vector<float> mean;
        for (int network = 0; network < networks_ && !rows.empty(); ++network) {
            std::vector<float> scores = score(network, dense, width, lexical, rows);
            if (most && !network) keep_best(rows, scores, most, reach);
            if (rows.size() == 1) return {{rows[0], 0.0f}};  // It has no rival, whatever the other networks say.
            const float top = *std::max_element(scores.begin(), scores.end());
            float total = 0;
            for (float& each : scores) total += each = std::exp(each - top);
            mean.resize(rows.size());
            for (size_t i = 0; i < rows.size(); ++i) mean[i] += scores[i] / total / networks_;
        }
        std::vector<std::pair<int, float>> ranked;
        for (size_t i = 0; i < mean.size(); ++i) ranked.emplace_back(rows[i], std::log(mean[i] + 1e-12f));
        return ranked;
    }

private:
    static float widened(uint16_t half) {
        if (!(half & 0x7c00)) return 0;
        const uint32_t bits = uint32_t(half & 0x8000) << 16 | ((uint32_t(half & 0x7fff) << 13) + (112u << 23));
        float value;
        std::memcpy(&value, &bits, sizeof value);
        return value;
    }

    static void keep_best(std::vector<int>& rows, std::vector<float>& scores, size_t most, float reach) {
        std::vector<std::pair<float, int>> order;
        for (size_t i = 0; i < rows.size(); ++i) order.emplace_back(-scores[i], rows[i]);
        std::sort(order.begin(), order.end());
        most = std::min(most, order.size());
        while (order[most - 1].first > order[0].first + reach) --most;
        rows.resize(most), scores.resize(most);
        for (size_t i = 0; i < most; ++i) scores[i] = -order[i].first, rows[i] = order[i].second;
    }

    // Adds `count` rows of a matrix, each times its weight. All the sums fit the wide registers at once.
    template <int WIDTH>
    ALWAYS_INLINE static void add_rows(const int* rows, int count, const float* weights, const float* matrix,
                                       float* sums) {
        float block[WIDTH];
        std::copy_n(sums, WIDTH, block);
        for (int term = 0; term < count; ++term) {
            const float weight = weights[rows[term]], *row = matrix + size_t(rows[term]) * WIDTH;
            for (int k = 0; k < WIDTH; ++k) block[k] += weight * row[k];
        }
        std::copy_n(block, WIDTH, sums);
    }

    // Candidates share most of their inputs, so each is reckoned by how it differs from the first.
    WIDE_REGISTERS std::vector<float> score(int network, const float* dense, size_t width, const uint32_t* lexical,
                                            const std::vector<int>& rows) const {
        constexpr float NEGLIGIBLE = 2e-3f;
        constexpr int GROUP = 8;
        const int inputs = int(columns_.size()) + slots_;
        const uint16_t* slots = weights_.lexical + size_t(network) * LEXICAL_SLOTS;
        const float* first = weights_.first + size_t(network) * (inputs + 1) * FIRST;
        const float* second = weights_.second + size_t(network) * (FIRST + 1) * SECOND;
        std::vector<float> scores, own(inputs), base(inputs), values(std::max(inputs, FIRST) + GROUP);
        std::vector<int> terms(values.size());
        scores.reserve(rows.size());
        for (int row : rows)
            for (int k = 0; k < slots_; ++k)
                prefetch_address(slots + lexical[size_t(row) * LEXICAL_COLUMNS + k] % LEXICAL_SLOTS);
        float base_sums[FIRST], hidden[FIRST], top[SECOND];
        std::copy_n(first + size_t(inputs) * FIRST, FIRST, base_sums);
        // Lists the values that count in `terms`. Most are zero, so it passes over them a group at a time.
        auto gather = [&](int count) ALWAYS_INLINE {
            int used = 0;
            for (int start = 0; start < count; start += GROUP) {
                const int end = std::min(start + GROUP, count);
                uint32_t bits[GROUP], any = 0;
                std::memcpy(bits, &values[start], sizeof bits);
                for (uint32_t each : bits) any |= each;
                if (!any) continue;
                for (int i = start; i < end; ++i) terms[used] = i, used += std::abs(values[i]) > NEGLIGIBLE;
            }
            return used;
        };
        for (int row : rows) {
            float total = 0, *next = own.data();
            for (auto [start, count] : runs_) next = std::copy_n(dense + row * width + start, count, next);
            for (int k = 0; k < slots_; ++k)
                total += * next++ = widened(slots[lexical[size_t(row) * LEXICAL_COLUMNS + k] % LEXICAL_SLOTS]);
            for (int i = 0; i < inputs; ++i) values[i] = own[i] - base[i];
            std::copy_n(base_sums, FIRST, hidden);
            add_rows<FIRST>(terms.data(), gather(inputs), values.data(), first, hidden);
            if (scores.empty()) base = own, std::copy_n(hidden, FIRST, base_sums);
            for (int i = 0; i < FIRST; ++i) values[i] = std::max(hidden[i], 0.0f);
            std::copy_n(second + FIRST * SECOND, SECOND, top);
            add_rows<SECOND>(terms.data(), gather(FIRST), values.data(), second, top);
            for (int k = 0; k < SECOND; ++k) total += std::max(top[k], 0.0f) * weights_.output[network * SECOND + k];
            scores.push_back(std::isfinite(total) ? total : 0);
        }
        return scores;
    }

    Weights weights_;
    int networks_, slots_;
    std::vector<int> columns_;
    std::vector<std::pair<int, int>> runs_;  // The same columns, as the start and the length of each unbroken run.
};

}  // namespace mtrain
