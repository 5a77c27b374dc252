// A compiled kernel as this process has loaded it: its variables, and numbers for its call sites and texts.
#pragma once
#include <dlfcn.h>
#include <link.h>

#include <array>
#include <cstring>
#include <string>
#include <unordered_map>
#include <vector>

#include "debugging.h"
#include "exchange.h"

namespace devicesim::runtime {
struct Execution;

using Entry = void (*)(void** arguments);
using Frames = std::array<uint32_t, FRAMES>;  // return addresses as offsets into the library, the innermost first

class Library {
public:
    explicit Library(Entry entry) : entry(entry) {
        Dl_info found;
        dladdr((void*)entry, &found);
        base_ = uintptr_t(found.dli_fbase), path = found.dli_fname;
        dl_iterate_phdr(FindParts, this);
        initialGlobals.assign(globals, globals + globalsSize);
    }

    // The site of the call that made `frame`, or of the instruction `pc` in it. Frames lie below `top`.
    int32_t SiteOf(uintptr_t frame, uintptr_t top, uintptr_t pc = 0) {
        Frames frames = {};
        uint64_t hash = 0;
        int count = 0;
        auto add = [&](uintptr_t address) {
            if (address - base_ < size_)
                frames[count++] = address - base_, hash = (hash ^ (address - base_)) * 0x9e3779b97f4a7c15;
        };
        if (pc) add(pc + 1);
        for (uintptr_t below = top - MOST_DEPTH; count < FRAMES && frame > below && frame < top && frame % 8 == 0;) {
            const uintptr_t* record = (const uintptr_t*)frame;
            add(record[1]);
            below = frame, frame = record[0];
        }
        Recent& recent = recent_[hash >> 56];
        if (recent.hash != hash || recent.site < 0) {
            auto [known, isNew] = numbers_.try_emplace(hash, sites.size());
            if (isNew) sites.push_back(frames);
            recent = {hash, known->second};
        }
        return recent.site;
    }

    uint32_t OffsetOf(uintptr_t address) const { return address - base_; }

    int64_t NumberOf(const char* text) {
        std::string copy(text, strnlen(text, LONGEST_TEXT));  // first, since the pointer may be wild
        auto [known, isNew] = textNumbers_.try_emplace(copy, texts.size());
        if (isNew) texts.push_back(known->first.c_str());
        return known->second;
    }

    static constexpr uintptr_t MOST_DEPTH = 3 << 20;  // of a stack, with its slack

    const Entry entry;
    const char* path;
    Code code;
    bool debugged = false;    // then every event reaches the emulator at once
    char* globals = nullptr;  // the writable part, without what the loader has sealed
    size_t globalsSize = 0;
    std::vector<char> initialGlobals;
    Execution* resident = nullptr;  // whose variables are in place
    std::vector<Frames> sites;
    std::vector<const char*> texts;

private:
    static int FindParts(dl_phdr_info* info, size_t, void* found) {
        Library* self = (Library*)found;
        if (info->dlpi_addr != self->base_) return 0;
        uintptr_t start = 0, stop = 0, sealed = 0;
        for (const auto* part = info->dlpi_phdr; part < info->dlpi_phdr + info->dlpi_phnum; part++) {
            if (part->p_type == PT_LOAD) self->size_ = part->p_vaddr + part->p_memsz;
            if (part->p_type == PT_LOAD && part->p_flags & PF_W) start = part->p_vaddr, stop = start + part->p_memsz;
            if (part->p_type == PT_LOAD && part->p_flags & PF_X)
                self->code.Find(self->base_ + part->p_vaddr, part->p_memsz, part->p_offset);
            if (part->p_type == PT_GNU_RELRO) sealed = part->p_vaddr + part->p_memsz;
        }
        if (sealed > start) start = sealed;
        self->globals = (char*)(self->base_ + start), self->globalsSize = stop > start ? stop - start : 0;
        return 1;
    }

    static constexpr size_t LONGEST_TEXT = 1 << 16;
    struct Recent {
        uint64_t hash = 0;
        int32_t site = -1;
    };

    uintptr_t base_ = 0, size_ = 0;
    Recent recent_[256];
    std::unordered_map<uint64_t, int32_t> numbers_;
    std::unordered_map<std::string, int64_t> textNumbers_;
};
}
