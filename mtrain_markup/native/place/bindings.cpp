// The Python face of tag placement. It reads Python's strings and tokens itself, since converting them costs more
// than the work. Arrays travel as bytes.
#include "place/bindings.h"

#include "align/soft_bindings.h"
#include "place/ranker.h"
#include "place/spreading.h"
#include "place/support.h"

namespace py = pybind11;

namespace mtrain {
namespace {

using Bounds = std::pair<int, int>;
using TwoLists = std::array<py::sequence, 2>;

Range range_of(Bounds bounds, int size) {
    if (bounds.first < 0 || bounds.first > bounds.second || bounds.second > size)
        throw Error("a range is out of bounds");
    return {bounds.first, bounds.second};
}

// Of tuples (form, start, end).
std::vector<Range> ranges_of(const py::sequence& tokens) {
    std::vector<Range> ranges;
    ranges.reserve(tokens.size());
    for (py::handle token : py::iter(tokens)) {
        if (!PyTuple_Check(token.ptr()) || PyTuple_GET_SIZE(token.ptr()) != 3) throw Error("that is no token");
        auto field = [&](int index) { return int(PyLong_AsLong(PyTuple_GET_ITEM(token.ptr(), index))); };
        ranges.push_back({field(1), field(2)});
    }
    return ranges;
}

// A cast would refuse half of a surrogate pair.
std::u32string characters_of(const py::str& text) {
    std::u32string characters(py::len(text), 0);
    for (size_t i = 0; i < characters.size(); ++i) characters[i] = PyUnicode_READ_CHAR(text.ptr(), i);
    return characters;
}

FoldedText fold(const std::u32string& text) {
    FoldedText folded{u" ", {}};
    folded.places.reserve(text.size() + 1);
    for (char32_t character : text) {
        folded.places.push_back(int(folded.text.size()));
        if (Py_UNICODE_ISALNUM(character)) {
            const char32_t lower = Py_UNICODE_TOLOWER(character);
            folded.text.push_back(char16_t(lower < 0x10000 ? lower : 0xd800 + lower % 0x800));
        } else if (folded.text.back() != ' ') {
            folded.text.push_back(' ');
        }
    }
    folded.places.push_back(int(folded.text.size()));
    if (folded.text.back() != ' ') folded.text.push_back(' ');
    return folded;
}

Fragments fragments_of(const py::str& text, const py::sequence& tokens, std::string_view spelling_bytes,
                       const py::sequence& word_tokens, std::string_view word_spelling_bytes,
                       const TwoLists& tokenizations, const std::array<std::string_view, 2>& frequency_bytes) {
    std::u32string characters = characters_of(text);
    const std::vector<Range> ranges = ranges_of(tokens), word_ranges = ranges_of(word_tokens);
    const auto spellings = items_of<Spelling>(spelling_bytes), word_spellings = items_of<Spelling>(word_spelling_bytes);
    const std::vector<int> words = owners_of(ranges, word_ranges);
    if (ranges.empty()) throw Error("a side is empty");
    std::vector<Fragment> fragments(ranges.size());
    for (size_t i = 0; i < ranges.size(); ++i) {
        Fragment& own = fragments[i];
        own.characters = range_of({ranges[i].start, ranges[i].end}, int(characters.size()));
        own.spelling = spellings.at(i);
        own.spelling.bits |= uint64_t(Py_UNICODE_ISUPPER(characters[ranges[i].start]) != 0) << UPPER;
        own.word = words[i], own.word_hash = word_spellings.at(words[i]).hash;
        const Range word = range_of({word_ranges[own.word].start, word_ranges[own.word].end}, int(characters.size()));
        for (int k : {0, 1})
            for (int at = std::max(word.start, word.end - 2 - k); at < word.end; ++at)
                own.endings[k] = own.endings[k] << 21 | characters[at];
    }
    for (int tokenization : {0, 1}) {
        const std::vector<Range> whole = ranges_of(tokenizations[tokenization]);
        const std::vector<int> owners = owners_of(ranges, whole);
        const auto frequencies = items_of<float>(frequency_bytes[tokenization]);
        for (size_t i = 0; i < ranges.size(); ++i) {
            Fragment& own = fragments[i];
            own.starts_token[tokenization] = whole[owners[i]].start == ranges[i].start;
            (tokenization ? own.stem_frequency : own.traits[FREQUENCY]) = std::log1p(frequencies.at(owners[i])) / 8;
        }
    }
    return {std::move(characters), fragments};
}

template <class Item>
const Item* view_of(const py::buffer& array, size_t count) {
    const py::buffer_info view = array.request();
    if (view.itemsize != sizeof(Item) || size_t(view.size) != count || !PyBuffer_IsContiguous(view.view(), 'C'))
        throw Error("an array has the wrong size");
    return static_cast<const Item*>(view.ptr);
}

PairEvidence evidence_of(const Fragments& source, const Fragments& target, const py::buffer& probabilities,
                         const std::optional<py::buffer>& affinities, const std::optional<py::buffer>& encoder_scores) {
    const size_t cells = size_t(source.size) * target.size;
    return {source,
            target,
            {fold(source.text), fold(target.text)},
            view_of<float>(probabilities, 4 * cells),
            affinities ? view_of<float>(*affinities, 2 * cells) : nullptr,
            encoder_scores ? view_of<float>(*encoder_scores, ENCODER_SCORES * cells) : nullptr};
}

py::tuple link_fragments(const std::array<const SoftAligner*, 2>& aligners, size_t number, const TwoLists& fragments,
                         const std::array<TwoLists, 2>& tokenizations, const std::array<std::string_view, 2>& guides,
                         float least, bool with_affinities) {
    const std::vector<Range> source = ranges_of(fragments[0]), target = ranges_of(fragments[1]);
    std::vector<float> probabilities, affinities, of_tokens;
    probabilities.reserve(4 * source.size() * target.size());
    for (int tokenization : {0, 1}) {
        const SoftAligner& aligner = *aligners[tokenization];
        const auto guide = items_of<float>(guides[tokenization]);
        const auto shape = aligner.shape(number);
        if (!guide.empty() && guide.size() != shape.first * shape.second)
            throw Error("the guide does not fit the pair");
        const std::vector<int> rows = owners_of(source, ranges_of(tokenizations[0][tokenization]));
        const std::vector<int> columns = owners_of(target, ranges_of(tokenizations[1][tokenization]));
        spread(aligner.posteriors(number, guide.empty() ? nullptr : guide.data(), with_affinities ? &of_tokens : nullptr),
               shape, rows, columns, probabilities);
        if (with_affinities)
            for (int row : rows)
                for (int column : columns) affinities.push_back(of_tokens[row * shape.second + column]);
    }
    return py::make_tuple(bytes_of(probabilities), bytes_of(affinities),
                          likely_links(probabilities.data(), source.size(), target.size(), least));
}

using GivenElement = std::tuple<Bounds, bool, uint64_t, std::array<float, 5>, std::vector<Bounds>>;

py::tuple describe_elements(const PairEvidence& pair, const Concordance& concordance,
                            const std::vector<Bounds>& all_contents, const std::vector<GivenElement>& given) {
    std::vector<Range> contents;
    for (Bounds content : all_contents) contents.push_back(range_of(content, pair.source.size));
    std::vector<Element> elements;
    for (const auto& [content, is_point, label, setting, copies] : given) {
        elements.push_back({range_of(content, pair.source.size), is_point, label, setting, {}});
        for (Bounds copy : copies) elements.back().copies.push_back(range_of(copy, pair.target.size));
    }
    const Descriptions found = describe(pair, concordance, contents, elements);
    return py::make_tuple(found.sizes, bytes_of(found.spans), bytes_of(found.dense), bytes_of(found.lexical));
}

Ranker ranker_of(const py::buffer& lexical, const py::buffer& first, const py::buffer& second, const py::buffer& output,
                 const std::vector<int>& columns, int slots) {
    const size_t networks = py::len(lexical), inputs = columns.size() + slots;
    if (!networks) throw Error("a ranker has no network");
    range_of({0, slots}, LEXICAL_COLUMNS);
    const Ranker::Weights weights{view_of<uint16_t>(lexical, networks * LEXICAL_SLOTS),
                                  view_of<float>(first, networks * (inputs + 1) * Ranker::FIRST),
                                  view_of<float>(second, networks * (Ranker::FIRST + 1) * Ranker::SECOND),
                                  view_of<float>(output, networks * Ranker::SECOND)};
    return {weights, int(networks), columns, slots};
}

auto rank(const Ranker& ranker, const py::buffer& dense, const py::buffer& lexical, const std::vector<int>& rows,
          size_t most, float reach) {
    const size_t count = py::len(dense), width = dense.request().shape.at(1);
    if (int(width) < ranker.narrowest_row()) throw Error("the candidates lack columns that the ranker reads");
    for (int row : rows) range_of({row, row + 1}, int(count));
    return ranker.rank(view_of<float>(dense, count * width), width, view_of<uint32_t>(lexical, count * LEXICAL_COLUMNS),
                       rows, most, reach);
}

}  // namespace

void bind_placement(py::module_& module) {
    module.attr("BASIC_COLUMNS") = BASIC_COLUMNS;
    module.attr("CONTEXT_COLUMNS") = CONTEXT_COLUMNS;
    module.attr("FAMILIARITY_COLUMNS") = FAMILIARITY_COLUMNS;
    module.attr("LEXICAL_COLUMNS") = LEXICAL_COLUMNS;
    module.attr("LEXICAL_SLOTS") = LEXICAL_SLOTS;
    module.def("link_fragments", &link_fragments);
    py::class_<Concordance>(module, "Concordance").def(py::init([](const std::vector<std::array<py::str, 2>>& texts) {
        std::vector<Concordance::Pair> pairs;
        for (const auto& [source, target] : texts)
            pairs.push_back({fold(characters_of(source)).text, fold(characters_of(target)).text});
        return Concordance(pairs);
    }));
    py::class_<Ranker>(module, "Ranker")
        .def(py::init(&ranker_of), py::keep_alive<1, 2>(), py::keep_alive<1, 3>(), py::keep_alive<1, 4>(),
             py::keep_alive<1, 5>())
        .def("rank", &rank);
    py::class_<Fragments>(module, "Fragments").def(py::init(&fragments_of));
    py::class_<PairEvidence>(module, "PairEvidence")
        .def(py::init(&evidence_of))
        .def("describe", &describe_elements)
        .def("support",
             [](const PairEvidence& self, Bounds content, Bounds span, bool is_pair) {
                 return support(self, {content.first, content.second}, {span.first, span.second}, is_pair);
             })
        .def("link", [](const PairEvidence& self, int row, int column) {
            return 0 <= column && column < self.target.size ? self.mean[row][column] : 0;
        });
}

}  // namespace mtrain
