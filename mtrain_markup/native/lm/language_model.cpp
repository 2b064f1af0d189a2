#include "lm/language_model.h"

#include <unordered_map>

#include "util/external_sort.h"

namespace mtrain {
namespace {

constexpr size_t kWordIndex = 0, kNgramIndex = 3, kUnigrams = 6, kVocabularySize = 7, kHasEverySuffix = 8;
constexpr float kLn10 = 2.302585093f;

// An n-gram, or a note that a longer one begins or ends with it.
struct Mention {
    enum Role : uint64_t { kItself, kContext, kSuffix };
    LanguageModel::NgramEntry entry;
    Role role;

    bool operator<(const Mention& other) const {
        return entry.key != other.entry.key ? entry.key < other.entry.key : role < other.role;
    }
};

void mark_continued(LanguageModel::Scores& scores) {
    if (scores.backoff == 0) scores.backoff = 0.0f;  // -0 becomes +0
}

class ArpaCompiler {
public:
    ArpaCompiler(const Source& arpa, const Resources& resources)
        : name_(arpa.name), reader_(arpa), mentions_(resources, "ngrams") {}

    void read() {
        std::string_view line, word;
        while (word != "\\data\\") {
            if (!reader_.next(line)) throw Error(name_ + " is not a language model in ARPA format");
            word = take_word(line);
            if (word == "mmap") throw Error(name_ + " is a KenLM binary; point moses.ini at its ARPA file");
        }
        std::vector<uint64_t> missing;  // of the n-grams announced for each order
        size_t order = 0;
        while (reader_.next(line)) {
            if ((word = take_word(line)).empty()) continue;
            if (word[0] == '\\') {
                if (order && missing[order - 1]) reader_.fail("the section is not as long as announced");
                if (word == "\\end\\" && order && order == missing.size()) return;
                if (++order > missing.size()) reader_.fail("unexpected section");
            } else if (order) {
                read_ngram(reader_.number(word), line, order, order == missing.size());
                --missing[order - 1];
            } else {
                std::string_view count = line.substr(line.find('=') + 1);
                count = take_word(count);
                std::from_chars(count.data(), count.data() + count.size(), missing.emplace_back());
                if (missing.size() > kMaxOrder) reader_.fail("orders above 6 are not supported");
            }
        }
        reader_.fail("the file ends early");
    }

    void write(const Sink& sink) {
        for (const char* word : {"<s>", "</s>"}) {
            if (!numbers_.count(hash_bytes(word))) throw Error(name_ + " lacks " + word);
        }
        MappedFileWriter file(sink);
        Layout layout{};
        std::vector<std::pair<uint64_t, uint32_t>> sorted(numbers_.begin(), numbers_.end());
        std::sort(sorted.begin(), sorted.end());
        HashIndexWriter<LanguageModel::WordEntry> words(file, &layout[kWordIndex], sorted.size(), 1.5);
        for (auto [key, number] : sorted) words.add({key, number});
        words.finish();
        layout[kUnigrams] = file.align();
        layout[kVocabularySize] = unigrams_.size();
        for (const auto& scores : unigrams_) file.write_value(scores);
        write_ngrams(file, layout);
        file.finish(layout);
    }

private:
    void read_ngram(float log10_probability, std::string_view line, size_t order, bool highest) {
        uint32_t words[kMaxOrder];
        for (size_t i = 0; i < order; ++i) {
            std::string_view word = take_word(line);
            if (word.empty()) reader_.fail("too few words");
            uint64_t hash = hash_bytes(word);
            if (order == 1) numbers_.emplace(hash, uint32_t(numbers_.size()));
            auto found = numbers_.find(hash);
            if (found == numbers_.end()) reader_.fail("'" + std::string(word) + "' is not among the unigrams");
            words[i] = found->second;
        }
        std::string_view rest = take_word(line);
        float backoff = rest.empty() || highest ? 0 : reader_.number(rest) * kLn10;
        LanguageModel::Scores scores{log10_probability * kLn10, backoff == 0 ? -0.0f : backoff};
        if (order == 1) {
            unigrams_.resize(numbers_.size());
            unigrams_[words[0]] = scores;
            return;
        }
        auto key = [&](size_t start, size_t end) {
            uint64_t hash = LanguageModel::first_key(words[--end]);
            while (end > start) hash = LanguageModel::longer_key(hash, words[--end]);
            return hash;
        };
        mentions_.add({{key(0, order), scores}, Mention::kItself});
        ++ngram_count_;
        if (order == 2) return mark_continued(unigrams_[words[0]]);
        mentions_.add({{key(0, order - 1), {}}, Mention::kContext});
        mentions_.add({{key(1, order), {}}, Mention::kSuffix});
    }

    void write_ngrams(MappedFileWriter& file, Layout& layout) {
        HashIndexWriter<LanguageModel::NgramEntry> index(file, &layout[kNgramIndex], ngram_count_, 2);
        LanguageModel::NgramEntry pending{kEmptyKey, {}};
        layout[kHasEverySuffix] = true;
        mentions_.drain([&](const Mention& mention) {
            if (mention.entry.key == pending.key) {
                if (mention.role == Mention::kContext) mark_continued(pending.scores);
            } else if (mention.role == Mention::kItself) {
                if (pending.key != kEmptyKey) index.add(pending);
                pending = mention.entry;
            } else if (mention.role == Mention::kSuffix) {
                layout[kHasEverySuffix] = false;
            } else {
                throw Error(name_ + " has an n-gram whose context is missing from the order below");
            }
        });
        if (pending.key != kEmptyKey) index.add(pending);
        index.finish();
    }

    std::string name_;
    LineReader reader_;
    ExternalSorter<Mention> mentions_;
    size_t ngram_count_ = 0;
    std::unordered_map<uint64_t, uint32_t> numbers_{{hash_bytes("<unk>"), LanguageModel::kUnknown}};
    std::vector<LanguageModel::Scores> unigrams_{{-100 * kLn10, -0.0f}};  // KenLM's score if <unk> is absent
};

}  // namespace

void compile_language_model(const Source& arpa, const Sink& copy, const Resources& resources) {
    ArpaCompiler compiler(arpa, resources);
    compiler.read();
    compiler.write(copy);
}

LanguageModel::LanguageModel(std::string_view bytes, std::string name)
    : file_(bytes, std::move(name)),
      words_(file_, kWordIndex),
      ngrams_(file_, kNgramIndex),
      unigrams_(file_.layout()[kUnigrams]),
      vocabulary_size_(file_.layout()[kVocabularySize]),
      has_every_suffix_(file_.layout()[kHasEverySuffix]) {
    file_.check_array(unigrams_, vocabulary_size_, sizeof(Scores));
    if (!vocabulary_size_) file_.damaged();
    end_of_sentence_ = number("</s>");
    score(LmState{}, number("<s>"), begin_state_);
}

uint32_t LanguageModel::number(std::string_view word) const {
    const WordEntry* entry = words_.find(hash_bytes(word));
    if (entry && entry->number >= vocabulary_size_) file_.damaged();
    return entry ? uint32_t(entry->number) : kUnknown;
}

double LanguageModel::score_sentence(const std::vector<uint32_t>& words) const {
    LmState before = begin_state_, after{};
    double total = 0;
    for (uint32_t word : words) {
        total += score(before, word, after);
        before = after;
    }
    return total + score(before, end_of_sentence_, after);
}

}  // namespace mtrain
