// Explicit specialisations inside a class, an aggregate of C++17, and a member defined through an alias. g++ alone refuses all.
#include "kernel_operator.h"

template <class Unused> struct Chooser {
    struct Aggregate {
        __aicore__ inline Aggregate() = default;
        int first, second;
    };

    template <int32_t core = g_coreType> __aicore__ int operator()(int) { return 1; }
    template <> __aicore__ int operator()<AscendC::AIC>(int) { return 2; }
    template <> __aicore__ int operator()<AscendC::AIV>(int) { return 3; }

    template <class T> __aicore__ int Of(T) { return 4; }
    template <> __aicore__ int Of<float>(float) { return 5; }

    template <bool a, bool b> struct Pair { static constexpr int value = 6; };
    template <> struct Pair<true, false> { static constexpr int value = 7; };
    template <> struct Pair<false, false> { static constexpr int value = 8; };
};

template <class A, class B> struct LongName {
    __aicore__ inline int Ten();
};
template <class A, class B> using Short = LongName<A, B>;
template <class A, class B> __aicore__ inline int Short<A, B>::Ten() { return 10; }

extern "C" __global__ __aicore__ void choose(GM_ADDR out) {
    using C = Chooser<void>;
    C it;
    C::Aggregate numbers = {0, 9};
    int all[] = {it.operator()<9>(0), it.operator()<AscendC::AIC>(0), it(0), it.Of(0), it.Of(0.f),
                 C::Pair<true, true>::value, C::Pair<true, false>::value, C::Pair<false, false>::value, numbers.second};
    for (int i = 0; i < 9; i++) ((__gm__ int*)out)[i] = all[i];
    ((__gm__ int*)out)[9] = Short<int, int>().Ten();
}
