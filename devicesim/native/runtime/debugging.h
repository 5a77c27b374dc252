// What a debugger needs of a block. execution/debugging.py has the same layout, and gdb_script.py reads its start.
#pragma once
#include <fcntl.h>
#include <signal.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cstdint>
#include <vector>

#include "exchange.h"

namespace devicesim::runtime {
struct Debugging {
    const char* view;    // where the block's memories lie, in JSON
    const void* stored;  // the pointer and the size of a store that has yet to reach them
    int64_t stopsIn;     // visits, or 0 for never
    int64_t breaks;      // whether the user's breakpoints apply
    List<int32_t> sitesVisited;
    std::vector<int32_t> sites;

    // A visit is a call of the kernel's into the runtime. True if it is the one to stop at.
    bool Visit(int32_t site) {
        sites.resize(sitesVisited.count), sites.push_back(site);
        sitesVisited = {int64_t(sites.size()), sites.data()};
        return stopsIn && !--stopsIn;
    }
};

// Twins and look-aheads run the block's own code, and must not stop at its breakpoints. So while they run, the pages
// that the debugger has written those into are set aside, and the file's take their place.
class Code {
public:
    void Find(uintptr_t start, size_t size, off_t offset) {
        size_t before = start % getpagesize();
        start_ = (char*)start - before, size_ = size + before, offset_ = offset - before;
    }
    void Open(const char* path) { file_ = file_ < 0 ? open(path, O_RDONLY | O_CLOEXEC) : file_; }

    void HideBreakpoints() {
        void* room = file_ < 0 ? MAP_FAILED : mmap(nullptr, size_, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        if (room == MAP_FAILED || Move(start_, room) == MAP_FAILED) return;
        aside_ = room;
        if (mmap(start_, size_, PROT_READ | PROT_EXEC, MAP_PRIVATE | MAP_FIXED, file_, offset_) == MAP_FAILED)
            ShowBreakpoints();
    }
    void ShowBreakpoints() {
        if (aside_) Move(aside_, start_), aside_ = nullptr;
    }

private:
    void* Move(void* from, void* to) { return mremap(from, size_, size_, MREMAP_MAYMOVE | MREMAP_FIXED, to); }

    void *start_ = nullptr, *aside_ = nullptr;
    size_t size_ = 0;
    off_t offset_ = 0;
    int file_ = -1;
};
}

extern "C" {
// That of the block whose code runs, or null.
[[gnu::used, gnu::visibility("default")]] inline devicesim::runtime::Debugging* devicesim_debugged;

// gdb_script.py knows the stop by this name.
[[gnu::noinline, gnu::visibility("default")]] inline void devicesim_at_finding() {
#if defined(__x86_64__)
    asm volatile("int3; nop");
#else
    raise(SIGTRAP);
    asm volatile("nop");
#endif
}
}
