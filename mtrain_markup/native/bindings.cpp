// The Python face of the extension, typed in _native.pyi. Long calls release the interpreter lock.
#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

#include "align/soft_bindings.h"
#include "lm/kneser_ney.h"
#include "lm/spellings.h"
#include "phrases/phrase_scoring.h"
#include "place/bindings.h"
#include "tune/mert.h"

namespace py = pybind11;
using namespace mtrain;
using namespace pybind11::literals;
using Unlocked = py::call_guard<py::gil_scoped_release>;

namespace {

// Sources and sinks borrow their Python object from the call that they serve.
Source reading(py::handle file) {
    return {py::str(file.attr("name")), [file] {
                py::gil_scoped_acquire lock;
                if (PyErr_CheckSignals()) throw py::error_already_set();
                return file.attr("read")(1 << 20).cast<std::string>();
            }};
}

Sink writing(py::handle file) {
    return [file](std::string_view bytes) {
        py::gil_scoped_acquire lock;
        if (PyErr_CheckSignals()) throw py::error_already_set();
        file.attr("write")(py::bytes(bytes.data(), bytes.size()));
    };
}

// A model holds its buffer, so the mapping outlives every search that uses it.
template <class Mapped, void (*Compile)(const Source&, const Sink&, const Resources&)>
auto bind_mapped(py::module_& module, const char* name) {
    auto open = [](const py::buffer& bytes, const std::string& file_name) {
        auto view = std::make_unique<py::buffer_info>(bytes.request());
        auto* model = new Mapped({static_cast<const char*>(view->ptr), size_t(view->size)}, file_name);
        return std::shared_ptr<Mapped>(model, [view = view.release()](Mapped* unused) {
            delete unused;
            py::gil_scoped_acquire lock;
            delete view;
        });
    };
    auto compile = [](py::handle text, py::handle copy, const Resources& resources) {
        Source source = reading(text);
        py::gil_scoped_release unlocked;
        Compile(source, writing(copy), resources);
    };
    return py::class_<Mapped, std::shared_ptr<Mapped>>(module, name).def(py::init(open)).def_static("compile", compile);
}

void bind_training(py::module_& module) {
    py::class_<Resources>(module, "Resources").def(py::init<std::string, size_t, int>());
    module.def("estimate_language_model", [](py::handle text, int order, py::handle arpa) {
        Source source = reading(text);
        py::gil_scoped_release unlocked;
        estimate_language_model(source, order, writing(arpa));
    });
    module.def("build_tables",
               [](py::handle source, py::handle target, py::handle alignment, py::handle phrases, py::handle reordering,
                  py::handle lex_f2e, py::handle lex_e2f, const Resources& resources, py::handle advance) {
                   Source texts[] = {reading(source), reading(target), reading(alignment)};
                   TableSinks sinks{writing(phrases), writing(reordering), writing(lex_f2e), writing(lex_e2f)};
                   py::gil_scoped_release unlocked;
                   return build_tables(texts[0], texts[1], texts[2], sinks, resources, [advance](int points) {
                       py::gil_scoped_acquire lock;
                       advance(points);
                   });
               });
}

void bind_search(py::module_& module) {
    bind_mapped<PhraseTable, compile_phrase_table>(module, "PhraseTable");
    bind_mapped<ReorderingTable, compile_reordering_table>(module, "ReorderingTable");
    bind_mapped<LanguageModel, compile_language_model>(module, "LanguageModel")
        .def("choose_spellings", &choose_spellings, Unlocked())
        .def("score", [](const LanguageModel& model, const std::vector<std::string>& words) {
            std::vector<uint32_t> numbers;
            for (const std::string& word : words) numbers.push_back(model.number(word));
            return model.score_sentence(numbers);
        });
    py::class_<Settings>(module, "Settings")
        .def(py::init<int, int, int, int, int, float>(), "pop_limit"_a, "stack_size"_a, "distortion_limit"_a,
             "table_limit"_a, "max_phrase_length"_a, "beam_threshold"_a);
    py::class_<Input>(module, "Input")
        .def(py::init([](std::vector<std::string> words,
                         const std::vector<std::tuple<int, int, std::string, float>>& forced,
                         std::vector<std::pair<int, int>> zones, std::vector<int> walls, const std::string& mode) {
            Forcing forcing = mode == "inclusive"    ? Forcing::kInclusive
                              : mode == "constraint" ? Forcing::kConstraint
                                                     : Forcing::kExclusive;
            Input input{std::move(words), {}, std::move(zones), std::move(walls), forcing};
            for (auto& [start, end, text, probability] : forced)
                input.forced.push_back({start, end, text, probability});
            return input;
        }));
    py::class_<Result>(module, "Result")
        .def_property_readonly("text", [](const Result& result) { return py::bytes(result.text); })
        .def_readonly("links", &Result::links)
        .def_readonly("phrases", &Result::phrases)
        .def_readonly("features", &Result::features)
        .def_readonly("score", &Result::score);
    py::class_<Decoder>(module, "Decoder")
        .def(py::init([](std::shared_ptr<PhraseTable> phrases, std::shared_ptr<ReorderingTable> reordering,
                         std::shared_ptr<LanguageModel> language, const Features& weights, const Settings& settings) {
                 return std::make_unique<Decoder>(Model{phrases, reordering, language}, weights, settings);
             }),
             "phrases"_a.none(false), "reordering"_a, "language"_a.none(false), "weights"_a, "settings"_a)
        .def("translate", &Decoder::translate, Unlocked());
}

void bind_tuning(py::module_& module) {
    py::class_<Prior>(module, "Prior").def(py::init<Features, double>());
    py::class_<CandidatePool>(module, "CandidatePool")
        .def(py::init<const std::vector<std::string>&>())
        .def("extend", &CandidatePool::extend, Unlocked())
        .def("decoded_bleu", &CandidatePool::decoded_bleu)
        .def("climb", &CandidatePool::climb, Unlocked());
}

}  // namespace

PYBIND11_MODULE(_native, module) {
    py::register_local_exception_translator([](std::exception_ptr thrown) {
        try {
            std::rethrow_exception(thrown);
        } catch (const Error& error) {
            // A message may quote bytes of a file that is not UTF-8.
            py::object message = py::bytes(error.what()).attr("decode")("utf-8", "replace");
            PyErr_SetObject(py::module_::import("mtrain_markup.errors").attr("EngineError").ptr(), message.ptr());
        }
    });
    bind_training(module);
    bind_search(module);
    bind_tuning(module);
    bind_soft_aligner(module);
    bind_placement(module);
}
