// The Matmul object. Its state is the emulator's, so each call is one record.
#pragma once
#include "../../isa/library_tilings.h"
#include "../../isa/matmul_records.h"
#include "../basic/allocators.h"
#include "../basic/sync.h"
#include "../cube/operands.h"
#include "../language.h"
#include "config.h"
#include "types.h"

namespace AscendC {
inline void InitMatmul_(isa_::Object self, const TCubeTiling& given, const MatmulApiStaticTiling& fixed) {
    auto field = [&](auto ofFixed, auto ofGiven) { return fixed.*ofFixed != -1 ? fixed.*ofFixed : given.*ofGiven; };
    using F = MatmulApiStaticTiling;
    using T = TCubeTiling;
    const MatmulConfig& config = fixed.cfg;
    auto base = [](uint32_t ofConfig, int32_t ofTiling) { return ofConfig ? int32_t(ofConfig) : ofTiling; };
    isa_::matmul_init(
        self,
        {field(&F::M, &T::M), field(&F::N, &T::N), field(&F::Ka, &T::Ka), field(&F::Kb, &T::Kb),
         field(&F::singleCoreM, &T::singleCoreM), field(&F::singleCoreN, &T::singleCoreN),
         field(&F::singleCoreK, &T::singleCoreK), base(config.basicM, field(&F::baseM, &T::baseM)),
         base(config.basicN, field(&F::baseN, &T::baseN)), base(config.basicK, field(&F::baseK, &T::baseK)),
         field(&F::depthA1, &T::depthA1), field(&F::depthB1, &T::depthB1), field(&F::dbL0A, &T::dbL0A),
         field(&F::dbL0B, &T::dbL0B), field(&F::dbL0C, &T::dbL0C),
         config.enableSetBias && field(&F::isBias, &T::isBias),
         config.iterateOrder == IterateOrder::UNDEF ? field(&F::iterateOrder, &T::iterateOrder)
                                                    : int32_t(config.iterateOrder)},
        {given.ALayoutInfoB, given.ALayoutInfoS, given.ALayoutInfoN, given.ALayoutInfoG, given.ALayoutInfoD},
        {given.BLayoutInfoB, given.BLayoutInfoS, given.BLayoutInfoN, given.BLayoutInfoG, given.BLayoutInfoD},
        {given.CLayoutInfoB, given.CLayoutInfoS1, given.CLayoutInfoN, given.CLayoutInfoG, given.CLayoutInfoS2});
}

constexpr MatmulApiStaticTiling Fixed_(const MatmulApiStaticTiling& tiling) { return tiling; }
constexpr MatmulApiStaticTiling Fixed_(const MatmulConfig& config) { return {.cfg = config}; }

// Who computes: a cube core for itself, or on request of each of its vector cores.
enum class MatmulRole_ { OWN, CLIENT };

template <MatmulRole_ role, class A, class B, class C, class Bias, const auto& given, class CallBacks, class Policy>
class MatmulObject_ {
    using SrcA = typename A::T;
    using SrcB = typename B::T;
    using Dst = typename C::T;
    static constexpr MatmulConfig config = ToMatmulConfig(given);
    // With two masters both kinds of core run the calls, and the cube core computes.
    static constexpr bool dualMaster = role == MatmulRole_::CLIENT && config.enableMixDualMaster;
    static constexpr bool onCube = role == MatmulRole_::OWN || dualMaster;
    static constexpr bool computes = onCube == (g_coreType == AIC);
    static constexpr uint16_t REQUEST_FLAG = 9;

    isa_::Object self_;
    GlobalTensor<Dst> workspace_;
    int32_t batchA_ = 1, batchB_ = 1;
    uint8_t subBlock_ = 0;

    template <class Type> static constexpr isa_::MatrixType TypeOf_() {
        return {Type::pos, Type::format, Type::isTrans, Type::layout};
    }
    isa_::Object Self_() {
        if (self_.handle) return self_;
        if (CallBacks::used_) isa_::lack(devicesim_text("a Matmul object with callbacks"));
        if (!std::is_same_v<typename Policy::Own_, Policy>)
            isa_::lack(devicesim_text("a Matmul object with a policy of the kernel's own"));
        if (config.intraBlockPartSum) isa_::lack(devicesim_text("a Matmul object with intraBlockPartSum"));
        return self_ = isa_::make_matmul(
                   TypeOf_<A>(), TypeOf_<B>(), TypeOf_<C>(), Factors_(GlobalTensor<SrcA>()).type,
                   {config.enableRelu, config.isEnableChannelSplit, config.isPartialOutput, config.isBiasBatch,
                    A::ibShare && B::ibShare, Policy::skipsBelow_, Policy::skipsAbove_});
    }
    // On the other kind of core a call does nothing.
    template <auto record, class... Fields> auto Do_(const Fields&... fields) {
        if constexpr (computes) return record(Self_(), fields...);
        else return decltype(record(self_, fields...))();
    }
    GlobalTensor<Dst> Stored_(int64_t matrices) { return workspace_[Do_<isa_::matmul_next_stored>(matrices)]; }

public:
    using AType = A;
    using BType = B;
    using CType = C;
    using BiasType = Bias;
    using CallBack = CallBacks;
    static constexpr bool serves_ = !onCube;
    uint16_t number_ = 0;  // among those that were registered together

    void Init(const TCubeTiling* tiling, TPipe* = nullptr) {
        if constexpr (computes) InitMatmul_(Self_(), tiling ? *tiling : TCubeTiling(), Fixed_(given));
    }
    void SetOrgShape(int m, int n, int k) { SetOrgShape(m, n, k, k); }
    void SetOrgShape(int m, int n, int ka, int kb, int kc = 0) { Do_<isa_::matmul_pitches>(m, n, ka, kb, kc); }
    void SetSingleShape(int m, int n, int k) { SetTail(m, n, k); }
    void SetTail(int m = -1, int n = -1, int k = -1) { Do_<isa_::matmul_part>(m, n, k); }
    void SetBatchNum(int32_t a, int32_t b) { batchA_ = a, batchB_ = b; }
    void SetHF32(bool enabled = false, int32_t mode = 0) { Do_<isa_::matmul_hf32>(enabled, mode == 1); }
    void SetSubBlockIdx(uint8_t index) { subBlock_ = index; }
    uint8_t GetSubBlockIdx() { return subBlock_; }

    template <template <class> class Tensor> void SetTensorA(const Tensor<SrcA>& a, bool transposed = false) {
        Do_<isa_::matmul_factor>(false, Factors_(a), transposed);
    }
    template <template <class> class Tensor> void SetTensorB(const Tensor<SrcB>& b, bool transposed = false) {
        Do_<isa_::matmul_factor>(true, Factors_(b), transposed);
    }
    template <template <class> class Tensor> void SetBias(const Tensor<typename Bias::T>& bias) {
        Do_<isa_::matmul_bias>(isa_::Operand(bias));
    }
    void DisableBias() { Do_<isa_::matmul_bias>(isa_::Operand()); }
    void ClearBias() { DisableBias(); }
    void SetSparseIndex(const GlobalTensor<uint8_t>& index) { Do_<isa_::matmul_choices>(isa_::Operand(index)); }
    void SetQuantScalar(uint64_t word) { Do_<isa_::matmul_scales>(word, isa_::Operand()); }
    template <template <class> class Tensor> void SetQuantVector(const Tensor<uint64_t>& words) {
        Do_<isa_::matmul_scales>(0, isa_::Operand(words));
    }
    template <class T> void SetWorkspace(const GlobalTensor<T>& workspace) {
        workspace_ = workspace.template ReinterpretCast<Dst>();
        Do_<isa_::matmul_workspace>(isa_::Operand(workspace_));
    }
    template <class T> void SetWorkspace(const T* address, int) { SetWorkspace(GlobalTensor<T>{(T*)address, address}); }

    // Only callbacks and older chips use these.
    template <class T> void SetSelfDefineData(T) {}
    void SetUserDefInfo(uint64_t) {}
    void SetLocalWorkspace(const LocalTensor<uint8_t>&) {}
    void End() {}

    template <bool sync = true> bool Iterate(bool adds = false) {
        return Do_<isa_::matmul_iterate>(adds, sync, isa_::Operand());
    }
    template <bool sync = true, class T> bool Iterate(bool adds, const LocalTensor<T>& sums) {
        return Do_<isa_::matmul_iterate>(adds, sync, isa_::Operand(sums));
    }

    template <bool sync = true> void GetTensorC(const GlobalTensor<Dst>& c, uint8_t atomic = 0, bool packed = false) {
        Do_<isa_::matmul_tile>(isa_::Operand(c), isa_::WriteMode(atomic, packed, sync, false));
    }
    template <bool sync = true, bool pads = false>
    void GetTensorC(const LocalTensor<Dst>& c, uint8_t atomic = 0, bool packed = false, uint32_t = 0, uint32_t = 0,
                    uint32_t = 0, uint32_t = 0) {
        if (pads) isa_::lack(devicesim_text("GetTensorC with doPad"));
        Do_<isa_::matmul_tile>(isa_::Operand(c), isa_::WriteMode(atomic, packed, true, false));
    }
    template <bool sync = true>
    void GetTensorC(const GlobalTensor<Dst>& c, const LocalTensor<Dst>& copy, uint8_t atomic = 0, bool packed = false) {
        GetTensorC<sync>(c, atomic, packed);
        isa_::copy_count(copy, c, copy.GetSize());
        WaitGetTensorC();
    }
    template <bool sync = true> GlobalTensor<Dst> GetTensorC(uint8_t = 0, bool = false) { return Stored_(0); }
    void AsyncGetTensorC(const LocalTensor<Dst>& c) {
        Do_<isa_::matmul_tile>(isa_::Operand(c), isa_::WriteMode(0, true, false, false));
    }
    void WaitGetTensorC() {
        TEventID id = isa_::fetch_event_id(HardEvent::MTE2_V, false);
        SetFlag<HardEvent::MTE2_V>(id), WaitFlag<HardEvent::MTE2_V>(id);
    }

    template <bool sync = true, template <class> class Tensor>
    void IterateAll(const Tensor<Dst>& c, uint8_t atomic = 0, bool packed = false, bool awaited = false,
                    bool skips = false) {
        if constexpr (dualMaster && computes) CrossCoreWaitFlag(REQUEST_FLAG);
        if constexpr (dualMaster && !computes) CrossCoreSetFlag<2, PIPE_MTE3>(REQUEST_FLAG);
        Do_<isa_::matmul_all>(isa_::Operand(c), isa_::WriteMode(atomic, packed, sync, awaited), skips);
        if (dualMaster && computes && (sync || awaited)) CrossCoreSetFlag<2, PIPE_FIX>(number_);
        if constexpr (dualMaster && sync) WaitIterateAll();
    }
    void WaitIterateAll() {
        if constexpr (dualMaster && !computes) CrossCoreWaitFlag(number_);
        Do_<isa_::matmul_wait>();
    }

    template <bool sync = true, bool awaited = false, template <class> class Tensor>
    requires(role == MatmulRole_::CLIENT) void IterateBatch(const Tensor<Dst>& c, uint32_t a, uint32_t b, bool packed,
                                                            uint32_t strideA = 0, uint32_t strideB = 0, uint32_t = 0,
                                                            bool adds = false, uint8_t atomic = 0) {
        Do_<isa_::matmul_batches>(isa_::Operand(c), isa_::Batches(a, b, strideA, strideB, 1),
                                  isa_::WriteMode(atomic, packed, sync, awaited), adds);
    }
    template <template <class> class Tensor>
    requires(role == MatmulRole_::OWN) void IterateBatch(const Tensor<Dst>& c, bool adds, uint8_t atomic, bool packed,
                                                         uint32_t strideA = 0, uint32_t strideB = 0, uint32_t = 0) {
        Do_<isa_::matmul_batches>(isa_::Operand(c), isa_::Batches(batchA_, batchB_, strideA, strideB, 1),
                                  isa_::WriteMode(atomic, packed, true, false), adds);
    }
    template <bool sync = true, bool awaited = false>
    void IterateNBatch(uint32_t rounds, uint32_t a, uint32_t b, bool packed, uint32_t strideA = 0, uint32_t strideB = 0,
                       uint32_t = 0, bool adds = false, uint8_t atomic = 0) {
        if constexpr (config.isNBatch)
            Do_<isa_::matmul_batches>(isa_::Operand(), isa_::Batches(a, b, strideA, strideB, rounds),
                                      isa_::WriteMode(atomic, packed, sync, awaited), adds);
    }
    void WaitIterateBatch() { Do_<isa_::matmul_wait>(); }
    template <bool sync = true> GlobalTensor<Dst> GetBatchTensorC(uint32_t a, uint32_t b, bool = false) {
        return Stored_(a > b ? a : b);
    }
    template <bool sync = true> void GetBatchTensorC(const LocalTensor<Dst>& c, uint32_t a, uint32_t b, bool = false) {
        Do_<isa_::matmul_fetch_batch>(isa_::Operand(c), isa_::Batches(a, b, 0, 0, 1));
    }
    template <bool sync = true, class... Given> auto GetBatchC(const Given&... all) { return GetBatchTensorC(all...); }
};

template <MatmulRole_ role, class A, class B, class C, class Bias, const auto& config, class CallBacks,
          template <const auto&, class...> class Policy>
using MatmulWith_ = MatmulObject_<role, A, B, C, Bias, config, CallBacks, Policy<config, void, A, B, C, Bias>>;

template <class A, class B, class C, class Bias = C, const auto& config = CFG_NORM,
          class CallBacks = MatmulCallBackFunc<>,
          template <const auto&, class...> class Policy = Impl::Detail::MatmulPolicy>
class MatmulImpl : public MatmulWith_<MatmulRole_::OWN, A, B, C, Bias, config, CallBacks, Policy> {};

template <class A, class B, class C, class Bias = C, const auto& config = CFG_NORM,
          class CallBacks = MatmulCallBackFunc<>,
          template <const auto&, class...> class Policy = Impl::Detail::MatmulPolicy>
class MatmulClient : public MatmulWith_<MatmulRole_::CLIENT, A, B, C, Bias, config, CallBacks, Policy> {};

// Each object may be followed by a pointer to its tiling. The result says whether a cube core is their server.
inline bool RegisterMatmuls_(uint16_t) { return false; }
template <class Object, class... Rest> bool RegisterMatmuls_(uint16_t number, Object& object, Rest&&... rest) {
    object.number_ = number;
    if constexpr (sizeof...(Rest) > 0)
        [&]<class Next>(Next&& next, auto&&... others) {
            if constexpr (std::is_convertible_v<Next, const TCubeTiling*>)
                object.Init(next), RegisterMatmuls_(number + 1, others...);
            else RegisterMatmuls_(number + 1, next, others...);
        }(rest...);
    return Object::serves_;
}
}
