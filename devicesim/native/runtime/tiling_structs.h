// How a BEGIN_TILING_DATA_DEF class is laid out and saved. One source of each host program includes this.
#pragma once
#include "../include/devicesim/host/registry.h"

namespace optiling {
// That source's own: it is told of each SaveToBuffer.
void Saved_(const TilingDef& saved, void* buffer, const char* file, int line);

inline const TilingDef& Nested(const TilingDef& def, size_t place) {
    return *(const TilingDef*)((const char*)&def + place);
}

bool TilingDef::Enrol_(const char* name, const char* type, size_t size, size_t length, const void* member,
                       bool nested) {
    size_t alignment = nested ? 8 : size, offset = (end_ + alignment - 1) / alignment * alignment;
    fields_.push_back({name, type, size, length, size_t((const char*)member - (const char*)this), offset, nested});
    end_ = offset + size * std::max<size_t>(length, 1);
    return true;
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
        else memcpy(to, (const char*)this + field.place, field.size * std::max<size_t>(field.length, 1));
    }
    Saved_(*this, buffer, file, line);
}
}
