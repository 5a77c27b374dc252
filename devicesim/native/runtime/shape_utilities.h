// The functions on shapes that host/host.h declares. One source of each host program includes this.
#pragma once
#include "../include/devicesim/host/host.h"
#include "json_text.h"

namespace Ops::Base {
std::string ToString(const gert::Shape& shape) {
    std::string dims;
    for (size_t axis = 0; axis < shape.rank_; axis++) dims += (axis ? ", " : "") + std::to_string(shape[axis]);
    return "[" + dims + "]";
}
bool BroadcastShape(const gert::Shape* a, const gert::Shape* b, gert::Shape* result) {
    if (a->rank_ < b->rank_) std::swap(a, b);
    gert::Shape both = *a;
    for (size_t i = 0; i < b->rank_; i++) {
        int64_t& dim = both[a->rank_ - b->rank_ + i];
        if (dim == 1) dim = (*b)[i];
        else if ((*b)[i] != 1 && (*b)[i] != dim) return false;
    }
    *result = both;
    return true;
}
ge::graphStatus ReduceDims_(const gert::Shape& shape, const std::vector<int64_t>& axes, bool keep,
                            gert::Shape* result) {
    int64_t rank = shape.rank_;
    gert::Shape reduced;
    for (int64_t axis : axes)
        if (axis < -std::max<int64_t>(rank, 1) || axis >= std::max<int64_t>(rank, 1)) return ge::GRAPH_FAILED;
    for (int64_t i = 0; i < rank; i++) {
        bool gone = std::count(axes.begin(), axes.end(), i) || std::count(axes.begin(), axes.end(), i - rank);
        if (keep || !gone) reduced.AppendDim(gone ? 1 : shape[i]);
    }
    *result = reduced;
    return ge::GRAPH_SUCCESS;
}
ge::graphStatus InferShape4Reduce(gert::InferShapeContext* context) {
    gert::Shape axes;
    const bool* keep = context->GetAttrs()->GetBool(0);
    if (!keep || !GetConstIntToShape(context, 1, axes)) return ge::GRAPH_FAILED;
    return ReduceDims_(*context->GetInputShape(0), {axes.dims_, axes.dims_ + axes.rank_}, *keep,
                       context->GetOutputShape(0));
}
ge::graphStatus InferShape4Elewise(gert::InferShapeContext* context) {
    *context->GetOutputShape(0) = *context->GetInputShape(0);
    return ge::GRAPH_SUCCESS;
}
ge::graphStatus InferShape4Broadcast(gert::InferShapeContext* context) { return InferShape4Broadcast(context, 2); }
ge::graphStatus InferShape4Broadcast(gert::InferShapeContext* context, size_t inputs) {
    std::vector<const gert::Shape*> shapes(inputs);
    for (size_t i = 0; i < inputs; i++) shapes[i] = context->GetInputShape(i);
    if (!inputs || !shapes.back()) return ge::GRAPH_FAILED;
    if (BroadcastShape(shapes, context->GetOutputShape(0))) return ge::GRAPH_SUCCESS;
    OP_LOGE(context, "the shapes %s do not broadcast", ToString(shapes).c_str());
    return ge::GRAPH_FAILED;
}
std::string ToString(const std::vector<const gert::Shape*>& shapes) {
    return devicesim::json_text::List(shapes, [](auto* each) { return ToString(*each); });
}
[[gnu::weak]] const gert::Shape& EnsureNotScalar(const gert::Shape& shape) {
    static const gert::Shape one{1};
    return shape.IsScalar() ? one : shape;
}
}
