// A tokenized text as word numbers.
#pragma once

#include <deque>
#include <unordered_map>

#include "util/text_io.h"

namespace mtrain {

struct Corpus {
    std::vector<std::string> vocabulary;
    std::vector<uint32_t> words;
    std::vector<size_t> starts{0};  // of each sentence in `words`, and the end of the last

    // The reserved words get the first numbers, and are refused in the text.
    Corpus(const Source& text, const std::vector<std::string>& reserved) {
        std::deque<std::string> spellings(reserved.begin(), reserved.end());
        std::unordered_map<std::string_view, uint32_t> numbers;
        for (const std::string& word : spellings) numbers.emplace(word, uint32_t(numbers.size()));
        LineReader reader(text);
        for (std::string_view line, word; reader.next(line); starts.push_back(words.size())) {
            while (!(word = take_word(line)).empty()) {
                auto found = numbers.find(word);
                if (found == numbers.end()) {
                    found = numbers.emplace(spellings.emplace_back(word), uint32_t(numbers.size())).first;
                }
                if (found->second < reserved.size()) reader.fail(std::string(word) + " is reserved; escape it");
                words.push_back(found->second);
            }
        }
        vocabulary.assign(spellings.begin(), spellings.end());
    }

    size_t sentences() const { return starts.size() - 1; }
    const uint32_t* sentence(size_t index) const { return words.data() + starts[index]; }
    int length(size_t index) const { return int(starts[index + 1] - starts[index]); }
};

}  // namespace mtrain
