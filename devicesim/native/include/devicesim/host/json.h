// Takes the place of nlohmann/json.hpp where that is not installed. The compile info is always `{}`, so it knows only
// the empty document. What is declared and not defined compiles, and makes the case `unsupported` if it is called.
#pragma once
#include <string>

namespace nlohmann {
struct json {
    struct exception : std::exception {};
    struct parse_error : exception {};
    struct type_error : exception {};
    struct out_of_range : exception {};

    json() = default;
    template <class T> json(const T&) { NeedsTheLibrary_(); }
    template <class... A> static json parse(const std::string& text, A...) {
        return text == "{}" ? json() : NeedsTheLibrary_();
    }
    bool empty() const { return true; }
    size_t size() const { return 0; }
    template <class K> size_t count(const K&) const { return 0; }
    template <class K> bool contains(const K&) const { return false; }
    template <class K> json& operator[](const K&) const {
        static json none;
        return none;
    }
    template <class K> json& at(const K&) const { return NeedsTheLibrary_(); }
    template <class K> json* find(const K&) const { return end(); }
    json* begin() const { return nullptr; }
    json* end() const { return nullptr; }
    json* cbegin() const { return nullptr; }
    json* cend() const { return nullptr; }
    template <class K, class T> T value(const K&, const T& otherwise) const { return otherwise; }
    template <class T> T get() const { return (T&)NeedsTheLibrary_(); }
    template <class T> T& get_to(T&) const { return (T&)NeedsTheLibrary_(); }
    template <class T> operator T() const { return get<T>(); }
    bool is_null() const, is_object() const, is_array() const, is_string() const, is_number() const, is_boolean() const;
    std::string dump(int = -1) const;
    static json& NeedsTheLibrary_();
};
}
#define NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(...)
#define NLOHMANN_DEFINE_TYPE_INTRUSIVE(...)
