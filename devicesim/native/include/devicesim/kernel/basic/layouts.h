// Layouts, and the tensors whose type names a position and a layout through a TensorTrait.
#pragma once
#include "../traits.h"
#include "tensors.h"

namespace AscendC {
template <class... T> using Shape = Std::tuple<T...>;
template <class... T> using Stride = Std::tuple<T...>;
template <class... T> using Coord = Std::tuple<T...>;
template <class... T> constexpr Shape<T...> MakeShape(const T&... items) { return {items...}; }
template <class... T> constexpr Stride<T...> MakeStride(const T&... items) { return {items...}; }
template <class... T> constexpr Coord<T...> MakeCoord(const T&... items) { return {items...}; }

template <class T> constexpr size_t Elements_(const T& shape) {
    if constexpr (!Std::is_tuple_v<T>) return shape;
    else if constexpr (Std::tuple_size_v<T> == 0) return 1;
    else return Elements_(shape.first_) * Elements_(shape.rest_);
}

// A plain number for a nested axis counts through that axis, its first part fastest.
template <class C, class S, class D> constexpr size_t Crd2Idx(const C& coord, const S& shape, const D& stride) {
    if constexpr (!Std::is_tuple_v<S>) {
        return size_t(coord) * stride;
    } else if constexpr (Std::tuple_size_v<S> == 0) {
        return 0;
    } else if constexpr (Std::is_tuple_v<C>) {
        return Crd2Idx(coord.first_, shape.first_, stride.first_) + Crd2Idx(coord.rest_, shape.rest_, stride.rest_);
    } else {
        size_t inner = Std::tuple_size_v<S> == 1 ? ~size_t(0) : Elements_(shape.first_);
        return Crd2Idx(coord % inner, shape.first_, stride.first_) + Crd2Idx(coord / inner, shape.rest_, stride.rest_);
    }
}

// The elements that a matrix takes: as far as the outermost part of either axis reaches.
template <class S, class D> constexpr size_t Reach_(const S& shape, const D& stride) {
    if constexpr (!Std::is_tuple_v<S>) return size_t(shape) * stride;
    else if constexpr (Std::tuple_size_v<S> == 0) return 0;
    else return max(Reach_(shape.first_, stride.first_), Reach_(shape.rest_, stride.rest_));
}

template <class S, class D> struct Layout {
    static constexpr size_t size = Reach_(S{}, D{});  // of one that its type gives in full
    S shape_;
    D stride_;
    constexpr Layout(const S& shape = {}, const D& stride = {}) : shape_(shape), stride_(stride) {}
    constexpr const Layout& layout() const { return *this; }
    constexpr uint32_t GetSize() const { return Reach_(shape_, stride_); }
    template <size_t... axes> constexpr auto GetShape() const { return Some_<axes...>(shape_); }
    template <size_t... axes> constexpr auto GetStride() const { return Some_<axes...>(stride_); }
    template <class C> constexpr size_t operator()(const C& coord) const { return Crd2Idx(coord, shape_, stride_); }

    template <size_t... axes, class T> static constexpr auto Some_(const T& all) {
        if constexpr (sizeof...(axes) == 0) return all;
        else return Std::make_tuple(Std::get<axes>(all)...);
    }
};
template <class S, class D> constexpr Layout<S, D> MakeLayout(const S& shape, const D& stride) {
    return {shape, stride};
}
template <class C, class S, class D> constexpr size_t Crd2Idx(const C& coord, const Layout<S, D>& layout) {
    return layout(coord);
}
template <class> constexpr bool is_layout_v = false;
template <class S, class D> constexpr bool is_layout_v<Layout<S, D>> = true;

template <class T, TPosition position = TPosition::GM, class L = Layout<Shape<>, Stride<>>> struct TensorTrait {
    using LiteType = T;
    using LiteLayoutType = L;
    static constexpr TPosition tPos = position;
    L layout_;
    TensorTrait(const L& layout = {}) : layout_(layout) {}
    const L& GetLayout() const { return layout_; }
    void SetLayout(const L& layout) { layout_ = layout; }
    auto GetShape() const { return layout_.GetShape(); }
    auto GetStride() const { return layout_.GetStride(); }
};
template <class T, TPosition position, class L> auto MakeTensorTrait(const L& layout) {
    return TensorTrait<T, position, L>(layout);
}
template <class T, TPosition position, class L> struct Prim_<TensorTrait<T, position, L>> { using type = T; };

template <class Trait> struct WithTrait_ {
    Trait trait_;
    const Trait& GetTensorTrait() const { return trait_; }
    void SetTensorTrait(const Trait& trait) { trait_ = trait; }
    auto GetLayout() const { return trait_.GetLayout(); }
    auto GetShape() const { return trait_.GetShape(); }
    auto GetStride() const { return trait_.GetStride(); }
};

template <class T, TPosition position, class L>
struct LocalTensor<TensorTrait<T, position, L>> : LocalTensor<T>, WithTrait_<TensorTrait<T, position, L>> {
    using Plain_ = LocalTensor<T>;
    using Plain_::Plain_;
    using Plain_::operator=;
    LocalTensor(uint32_t address, const L& layout) : Plain_(position, address, layout.GetSize()) {
        this->trait_ = layout;
    }
    explicit LocalTensor(uint32_t address) : LocalTensor(address, L{}) {}
    LocalTensor operator[](uint32_t offset) const {
        LocalTensor view = *this;
        view.address_ = Plain_::operator[](offset).address_;
        return view;
    }
};

template <class T, TPosition position, class L>
struct GlobalTensor<TensorTrait<T, position, L>> : GlobalTensor<T>, WithTrait_<TensorTrait<T, position, L>> {
    GlobalTensor operator[](uint64_t offset) const { return {GlobalTensor<T>::operator[](offset), {this->trait_}}; }
};
}
