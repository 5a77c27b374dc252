// How a BEGIN_TILING_DATA_DEF class is laid out and saved. One source of each host program includes this.
#pragma once
#include "../include/devicesim/host/registry.h"

namespace optiling {
// That source's own: it is told of each SaveToBuffer.
void Saved_(const TilingDef& saved, void* buffer, const char* file, int line);

inline const TilingDef& Nested(const TilingDef& def, size_t place) {
    return *(const TilingDef*)((const char*)&def + place);
}

inline size_t BytesOf(const TilingDef::Field& field) { return field.size * std::max<size_t>(field.length, 1); }

bool TilingDef::Enrol_(const char* name, const char* type, size_t size, size_t length, const void* member,
                       bool nested) {
    size_t alignment = nested ? 8 : size, offset = (end_ + alignment - 1) / alignment * alignment;
    fields_.push_back({name, type, size, length, size_t((const char*)member - (const char*)this), offset, nested});
    if (nested) ((TilingDef*)member)->viewed_ = new TilingDef*((TilingDef*)member);
    end_ = offset + BytesOf(fields_.back());
    return true;
}
TilingDef::~TilingDef() {
    if (viewed_ && *viewed_ == this) *viewed_ = nullptr;
}
void* TilingDef::Viewed_(const void* member) const {
    return viewed_ && *viewed_ ? (char*)*viewed_ + ((const char*)member - (const char*)this) : (void*)member;
}
void TilingDef::Changed_(const void* member) const {
    if (viewed_ && *viewed_ && *viewed_ != this) {
        for (const Field& field : fields_) {
            const char* own = (const char*)this + field.place;
            if (!field.nested && (!member || member == own)) memcpy(Viewed_(own), own, BytesOf(field));
        }
        (*viewed_)->Changed_();
    } else if (target_) {
        SaveToBuffer(target_, GetDataSize(), "", 0);
    }
}
void TilingDef::SetDataPtr(void* target) {
    for (const Field& field : fields_)
        if (field.nested) const_cast<TilingDef&>(Nested(*this, field.place)).SetDataPtr((char*)target + field.offset);
    target_ = target, Changed_();
}
void TilingDef::SaveToBuffer(void* buffer, size_t capacity, const char* file, int line) const {
    if (GetDataSize() > capacity) return;
    for (const Field& field : fields_) {
        char* to = (char*)buffer + field.offset;
        if (field.nested) Nested(*this, field.place).SaveToBuffer(to, field.size);
        else memcpy(to, Viewed_((const char*)this + field.place), BytesOf(field));
    }
    Saved_(*this, buffer, file, line);
}
}
