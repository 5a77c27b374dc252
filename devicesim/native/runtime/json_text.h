// Writing JSON.
#pragma once
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <string>

namespace devicesim::json_text {
inline std::string Quoted(const std::string& text) {
    std::string out = "\"";
    for (unsigned char c : text)
        out += c == '"' || c == '\\' ? std::string{'\\', char(c)} : std::string(1, c < 32 ? ' ' : c);
    return out + '"';
}
inline std::string Real(double value) {
    char text[32];
    snprintf(text, sizeof text, "%.17g", value);
    return std::isnan(value) ? "NaN" : std::isinf(value) ? (value < 0 ? "-Infinity" : "Infinity") : text;
}
template <class Items, class Show> std::string List(const Items& items, Show show) {
    std::string out;
    for (const auto& item : items) out += (out.empty() ? "" : ", ") + show(item);
    return "[" + out + "]";
}
// Of pairs of a name and what `show` turns into JSON.
template <class Items, class Show> std::string Map(const Items& items, Show show) {
    std::string out = List(items, [&](auto& item) { return Quoted(item.first) + ": " + show(item.second); });
    return "{" + out.substr(1, out.size() - 2) + "}";
}
struct Member {
    const char* first;
    std::string second;
};
inline std::string Map(std::initializer_list<Member> members) {
    return Map(members, [](auto& json) { return json; });
}
inline std::string Whole(int64_t value) { return std::to_string(value); }
}
