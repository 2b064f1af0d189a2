// Sorting more records than fit in memory.
#pragma once

#include <fstream>
#include <functional>

#include "util/common.h"

namespace mtrain {

// Records are plain bytes. Those that compare equal must be interchangeable, so that neither the
// memory budget nor the number of threads can change a result.
template <class Record, class Less = std::less<Record>>
class ExternalSorter {
public:
    ExternalSorter(const Resources& resources, const std::string& name)
        : path_(resources.scratch + "/" + name + ".runs"),
          capacity_(std::max<size_t>(resources.memory_bytes / sizeof(Record), 64)),
          piece_size_(std::min<size_t>((capacity_ + 7) / 8, (32 << 20) / sizeof(Record))),
          threads_(resources.threads) {}

    ~ExternalSorter() {
        if (!file_.is_open()) return;
        file_.close();  // Windows cannot remove an open file
        remove_file(path_);
    }

    void add(const Record& record) {
        if (pieces_.empty() || pieces_.back().size() == piece_size_) {
            if ((pieces_.size() + 1) * piece_size_ > capacity_) spill();
            pieces_.emplace_back().reserve(piece_size_);
        }
        pieces_.back().push_back(record);
        ++size_;
    }

    size_t size() const { return size_; }

    // Visits every record in order, once.
    template <class Visit>
    void drain(Visit visit) {
        if (runs_.empty()) return merge_pieces(visit);
        spill();
        size_t share = std::clamp<size_t>(capacity_ / runs_.size(), 1, (1 << 20) / sizeof(Record));
        auto refill = [&](size_t index) {
            Run& run = runs_[index];
            std::vector<Record>& piece = pieces_[index];
            piece.resize(std::min(share, run.end - run.start));
            file_.seekg(run.start * sizeof(Record));
            file_.read(reinterpret_cast<char*>(piece.data()), piece.size() * sizeof(Record));
            if (!file_) throw Error("cannot read " + path_);
            run.start += piece.size();
            return !piece.empty();
        };
        pieces_.resize(runs_.size());
        for (size_t index = 0; index < runs_.size(); ++index) refill(index);
        merge(visit, refill);
    }

private:
    struct Run {
        size_t start, end;  // in records
    };

    template <class Visit>
    void merge_pieces(Visit visit) {
        parallel_for(pieces_.size(), threads_,
                     [&](size_t index) { std::sort(pieces_[index].begin(), pieces_[index].end(), Less()); });
        merge(visit, [](size_t) { return false; });
    }

    template <class Visit, class Refill>
    void merge(Visit visit, Refill refill) {
        using Head = std::pair<const Record*, size_t>;
        auto later = [](const Head& a, const Head& b) { return Less()(*b.first, *a.first); };
        std::vector<Head> heads;
        for (size_t index = 0; index < pieces_.size(); ++index) {
            if (!pieces_[index].empty()) heads.emplace_back(pieces_[index].data(), index);
        }
        std::make_heap(heads.begin(), heads.end(), later);
        while (!heads.empty()) {
            std::pop_heap(heads.begin(), heads.end(), later);
            auto& [record, index] = heads.back();
            visit(*record);
            if (record++ == &pieces_[index].back()) {
                if (!refill(index)) {
                    pieces_[index] = std::vector<Record>();
                    heads.pop_back();
                    continue;
                }
                record = pieces_[index].data();
            }
            std::push_heap(heads.begin(), heads.end(), later);
        }
        pieces_.clear();
    }

    // All runs share one file, so that a small budget cannot exhaust the file handles.
    void spill() {
        if (!file_.is_open()) {
            file_.open(system_path(path_), std::ios::in | std::ios::out | std::ios::trunc | std::ios::binary);
        }
        runs_.push_back({runs_.empty() ? 0 : runs_.back().end, size_});
        merge_pieces([&](const Record& record) { file_.write(reinterpret_cast<const char*>(&record), sizeof record); });
        if (!file_.flush()) throw Error("cannot write " + path_ + "; is the disk full?");
    }

    std::string path_;
    size_t capacity_, piece_size_, size_ = 0;
    int threads_;
    std::vector<std::vector<Record>> pieces_;
    std::vector<Run> runs_;
    std::fstream file_;
};

}  // namespace mtrain
