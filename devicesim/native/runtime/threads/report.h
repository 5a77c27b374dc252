// What a call hands back: its accesses merged by site, the bytes that it has written, and its cycles.
#pragma once
#include <numeric>

#include "accesses.h"

namespace devicesim::threads {
constexpr uint64_t WARPS_A_CYCLE = 4;

struct Report {
    std::vector<Run> runs;
    std::vector<Span> spans;
    std::vector<uint8_t> bytes;
    std::vector<uint32_t> junk;
    std::vector<uintptr_t> dropped;
};

inline void Gather(Page& page, OpenRun& run, uint32_t start, uint32_t stop) {
    if (!run.touched.empty() && run.touched.back().stop == page.address + start)
        run.touched.back().stop += stop - start;
    else run.touched.push_back({page.address + start, page.address + stop});
    if (!Writes(run.use)) return;
    for (uint32_t at = start; page.origins && at < stop; at++) {
        if (!page.junk[at] || !page.origins[at]) continue;
        run.junk.resize(run.bytes.size() + at - start);
        run.junk.push_back((page.origins[at] - 1) << 8 | page.junk[at]);
    }
    run.bytes.insert(run.bytes.end(), page.data + start, page.data + stop);
}

// A warp takes as long as its slowest thread.
inline uint64_t CyclesSoFar() {
    std::vector<uint64_t> work = call->warpWork;
    for (const Thread* thread : call->threads)
        if (thread) work[thread->number / WARP] = std::max(work[thread->number / WARP], thread->work);
    return std::max(std::accumulate(work.begin(), work.end(), uint64_t(0)) / WARPS_A_CYCLE,
                    *std::max_element(work.begin(), work.end()));
}

inline void Collect(Report& report) {
    report = {};
    SettleContests();
    for (Memory& memory : call->memories) {
        memory.EachPage([](Page& page) {
            for (const Page::Touched& each : page.touched)
                each.bytes.EachSpan(
                    [&](uint32_t start, uint32_t stop) { Gather(page, *call->runs[each.run], start, stop); });
            page.touched.clear();
        });
    }
    for (const auto& open : call->runs) {
        if (open->touched.empty()) continue;
        Run& run = report.runs.emplace_back(*open);
        if (open->swaps) run.use = Use::SWAPS_READ;
        run.firstSpan = report.spans.size(), run.spans = open->touched.size(), run.firstByte = report.bytes.size();
        report.spans.insert(report.spans.end(), open->touched.begin(), open->touched.end());
        if (!open->junk.empty()) report.junk.resize(run.firstByte);
        report.junk.insert(report.junk.end(), open->junk.begin(), open->junk.end());
        report.bytes.insert(report.bytes.end(), open->bytes.begin(), open->bytes.end());
        open->touched.clear(), open->bytes.clear(), open->junk.clear();
    }
    if (!report.junk.empty()) report.junk.resize(report.bytes.size());
    for (uintptr_t line : call->droppedLines) report.dropped.push_back(line * LINE);
    for (size_t at = 0; at < call->notes.size(); at++)
        if (uint32_t run = call->racingRuns[at]; run && call->runs[run - 1]->swaps)
            call->notes[at].topic = Topic::WITHDRAWN;

    Mail& mail = call->mail;
    uint64_t cycles = CyclesSoFar();
    mail.cycles = cycles - std::exchange(call->cyclesTold, cycles);
    mail.fenced = call->fenced, mail.droppedAll = call->droppedAll;
    mail.runs = ListOf(report.runs), mail.spans = ListOf(report.spans), mail.bytes = ListOf(report.bytes);
    mail.junk = ListOf(report.junk), mail.dropped = ListOf(report.dropped), mail.notes = ListOf(call->notes);
}
}
