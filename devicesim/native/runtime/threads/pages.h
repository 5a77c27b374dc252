// Device memory as a call sees it: copies of the pages that it has touched, with their junk and their visitors.
#pragma once
#include <algorithm>
#include <array>
#include <cstring>
#include <memory>
#include <vector>

#include "mail.h"

namespace devicesim::threads {
constexpr uint32_t PAGE = 1024;

// One bit for each byte of a page.
struct ByteSet {
    uint64_t words[PAGE / 64] = {};

    bool Has(uint32_t at) const { return words[at / 64] >> at % 64 & 1; }
    // An aligned element. False if it was there already.
    bool Add(uint32_t at, uint32_t size) {
        uint64_t before = words[at / 64];
        return (words[at / 64] |= ((uint64_t(1) << size) - 1) << at % 64) != before;
    }
    template <class Visit> void EachSpan(Visit visit) const {
        for (uint32_t start = Next(0, 0), stop; start < PAGE; start = Next(stop, 0))
            visit(start, stop = Next(start, ~uint64_t(0)));
    }

private:
    uint32_t Next(uint32_t from, uint64_t flip) const {
        for (; from < PAGE; from = (from | 63) + 1)
            if (uint64_t rest = (words[from / 64] ^ flip) >> from % 64) return from + __builtin_ctzll(rest);
        return PAGE;
    }
};

// An access, for later ones to be held against. Time 0 stands for none.
struct Stamp {
    uint32_t time;
    uint16_t run;
    uint16_t thread : 14;
    uint16_t kept : 1;    // whether a write has left the value as it was
    uint16_t varied : 1;  // whether a write has changed the value since this access, or one whose place it has taken
};

struct Page {
    // The last write, and two accesses that many threads may make at once.
    enum Slot { WRITER, SHARER, OTHER_SHARER };
    struct Touched {
        uint32_t run;
        ByteSet bytes;
    };

    bool current = false, anyJunk = false;
    uint8_t unit = 3;  // a stamp stands for 2^unit bytes
    uint64_t address;
    std::vector<Touched> touched;
    std::unique_ptr<Stamp[]> stamps[3];
    std::unique_ptr<uint16_t[]> origins;  // of junk that threads have stored, plus 1
    uint8_t data[PAGE], junk[PAGE];       // `junk` has the bits, if there are any

    ByteSet& TouchedBy(uint32_t run) {
        for (Touched& each : touched)
            if (each.run == run) return each.bytes;
        return touched.emplace_back(Touched{run}).bytes;
    }

    Stamp* Stamps(Slot slot) {
        if (!stamps[slot]) stamps[slot].reset(new Stamp[PAGE >> unit]());
        return stamps[slot].get();
    }

    void Refine(uint8_t finer) {
        for (auto& coarse : stamps) {
            if (!coarse) continue;
            Stamp* fine = new Stamp[PAGE >> finer];
            for (uint32_t at = 0; at < PAGE >> finer; at++) fine[at] = coarse[at >> (unit - finer)];
            coarse.reset(fine);
        }
        unit = finer;
    }

    void SetJunk(uint32_t at, uint32_t size, uint64_t bits, uint16_t origin) {
        if (!anyJunk && !bits) return;
        AllowJunk();
        memcpy(junk + at, &bits, size);
        if (!bits) return;
        if (!origins) origins.reset(new uint16_t[PAGE]());
        std::fill_n(&origins[at], size, origin + 1);
    }

    // What threads have written, and not handed back yet, stays.
    void Fill(const Source& source, const ByteSet& written) {
        ByteSet rest = written;
        for (uint64_t& word : rest.words) word = ~word;
        rest.EachSpan([&](uint32_t start, uint32_t stop) {
            stop = std::min<uint64_t>(stop, source.size - address);
            if (start >= stop) return;
            memcpy(data + start, source.data + address + start, stop - start);
            if (source.junk || anyJunk) FillJunk(source, start, stop);
        });
        current = true;
    }

private:
    void AllowJunk() {
        if (!anyJunk) memset(junk, 0, PAGE);
        anyJunk = true;
    }

    void FillJunk(const Source& source, uint32_t start, uint32_t stop) {
        static const uint8_t NONE[PAGE] = {};
        const uint8_t* states = source.junk ? source.junk + address : NONE;
        if (!anyJunk && !memcmp(states + start, NONE, stop - start)) return;
        AllowJunk();
        for (uint32_t at = start; at < stop; at++) junk[at] = states[at] ? 0xff : 0;
        for (uint32_t at = start; source.tags && at < stop; at++)
            if (uint32_t tag = source.tags[address + at]) junk[at] &= tag;
        if (origins) std::fill(&origins[start], &origins[stop], 0);
    }
};

struct Chunk {
    Source source = {};  // without data until the emulator has been asked
    std::array<std::unique_ptr<Page>, CHUNK / PAGE> pages;
};

class Memory {
public:
    Chunk& ChunkAt(uint64_t address) {
        if (address / CHUNK >= chunks_.size()) chunks_.resize(address / CHUNK + 1);
        std::unique_ptr<Chunk>& chunk = chunks_[address / CHUNK];
        if (!chunk) chunk.reset(new Chunk);
        return *chunk;
    }

    // In ascending order.
    template <class Visit> void EachPage(Visit visit) {
        for (auto& chunk : chunks_)
            for (size_t at = 0; chunk && at < chunk->pages.size(); at++)
                if (chunk->pages[at]) visit(*chunk->pages[at]);
    }

    // Other blocks have run.
    void Outdate() {
        EachPage([](Page& page) { page.current = false; });
        for (auto& chunk : chunks_)
            if (chunk) chunk->source = {};
    }

private:
    std::vector<std::unique_ptr<Chunk>> chunks_;
};
}
