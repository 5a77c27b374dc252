// Exact values for signed arithmetic that wraps.
#pragma once
#include <cstdint>
#include <numeric>

namespace devicesim::runtime {
using Exact = __int128;
enum Operation : int64_t { ADD, SUBTRACT, MULTIPLY };

// False if the result has wrapped.
template <class T> bool Compute(Operation operation, T left, T right, T* result) {
    return !(operation == ADD        ? __builtin_add_overflow(left, right, result)
             : operation == SUBTRACT ? __builtin_sub_overflow(left, right, result)
                                     : __builtin_mul_overflow(left, right, result));
}

// In a twin, a result that does not fit is replaced by a stand-in, whose exact value is remembered here for later
// sums and products. For all other operations it is as like that value as it can be: it has its sign, is huge, and
// differs from it only in the top byte, so a comparison or a small mask gives what exact arithmetic would.
class StandIns {
public:
    Exact ValueOf(int64_t number) const {
        const Entry& entry = entries_[Index(number)];
        return entry.standIn == number ? entry.exact : number;
    }
    template <class T> T For(Exact exact) {
        if (T(exact) == exact) return T(exact);
        constexpr int WIDTH = 8 * sizeof(T), KEPT = WIDTH - 8;
        int wrappedTop = T(exact) >> KEPT, top;
        // The step between the two top bytes has no small factor, or a remainder or a product could hide it. The search
        // starts from the bits that were lost, so that values which wrap alike are told apart.
        unsigned choice = unsigned(exact >> WIDTH) * 37;
        do top = (exact < 0 ? -128 : 64) + choice++ % 64;
        while (std::gcd(top - wrappedTop, 2 * 3 * 5 * 7 * 11 * 13) != 1);
        T standIn = T(top * (Exact(1) << KEPT) | (exact & ((Exact(1) << KEPT) - 1)));
        entries_[Index(standIn)] = {standIn, exact};
        return standIn;
    }

private:
    struct Entry {
        int64_t standIn;
        Exact exact;
    };
    static constexpr int INDEX_BITS = 12;
    static int Index(uint64_t number) { return number * 0x9e3779b97f4a7c15 >> (64 - INDEX_BITS); }
    Entry entries_[1 << INDEX_BITS];
};
}
