// The toolkit's logs. Errors are kept, to say why a case was rejected, and ASCEND_GLOBAL_LOG_LEVEL shows them.
#pragma once
#include <sys/syscall.h>
#include <unistd.h>

#include <cinttypes>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <sstream>
#include <string>

namespace devicesim {
inline bool Shows(int level) {
    const char* least = getenv("ASCEND_GLOBAL_LOG_LEVEL");
    return least && *least && level >= atoi(least);
}
template <class T> T Printable(T value) { return value; }
inline const char* Printable(const std::string& text) { return text.c_str(); }
template <class Format, class... A>
void Show(int level, const char* file, int line, const Format& format, A... values) {
    const char* names[] = {"debug", "info", "warning", "error"};
    char text[4096];
    snprintf(text, sizeof text, Printable(format), Printable(values)...);
    int length = strlen(text);
    fprintf(stderr, "%s: %.*s", names[level < 0 || level > 3 ? 1 : level],
            length - (length && text[length - 1] == '\n'), text);
    file ? fprintf(stderr, " (%s:%d)\n", basename(file), line) : fprintf(stderr, "\n");
}

void LogError(const char* file, int line, const char* format, ...);
inline void LogError(const char* file, int line, const std::string& text) { LogError(file, line, "%s", text.c_str()); }
template <class... A> void LogInvalid(const char* file, int line, const char* what, const A&... parts) {
    std::ostringstream text;
    text << "invalid " << what;
    ((text << ": " << parts), ...);
    LogError(file, line, text.str());
}
}
#define OP_LOGE(op, ...) devicesim::LogError(__FILE__, __LINE__, __VA_ARGS__)
#define OP_LOGE_WITHOUT_REPORT OP_LOGE
#define REPORT_INNER_ERR_MSG(...) ((void)0)
#define OP_LOGD(...) ((void)0)
#define OP_LOGI(...) ((void)0)
#define OP_LOGW(...) ((void)0)
#define D_OP_LOGE OP_LOGE
#define D_OP_LOGD OP_LOGD
#define D_OP_LOGI OP_LOGI
#define D_OP_LOGW OP_LOGW
#define OP_EVENT(...) ((void)0)
#define DEVICESIM_INVALID(what, op, ...) devicesim::LogInvalid(__FILE__, __LINE__, what, __VA_ARGS__)
#define OpLogSub(module, level, op, ...) \
    ((level) == DLOG_ERROR ? devicesim::LogError(__FILE__, __LINE__, __VA_ARGS__) : (void)0)
#define OpLogErrSub OpLogSub

// Trees build their own macros on these. They test the two guards, to declare what a toolkit lacks.
#define LOG_TYPES_H_
#define DLOG_PUB_H_
#define MSG_LENGTH 1024
enum { DLOG_DEBUG, DLOG_INFO, DLOG_WARN, DLOG_ERROR, DLOG_NULL, DLOG_EVENT = 16, OP = 63 };
enum { DLOG_TYPE_DEBUG, DLOG_TYPE_RUN };
inline int CheckLogLevel(int, int level) { return level == DLOG_ERROR || devicesim::Shows(level); }
inline int AlogCheckDebugLevel(int module, int level) { return CheckLogLevel(module, level); }
template <class... A> void DlogRecord(int, int level, const char* format, A... values) {
    if (level == DLOG_ERROR) devicesim::LogError(nullptr, 0, format, values...);
    else if (devicesim::Shows(level)) devicesim::Show(level, nullptr, 0, format, values...);
}
template <class... A> void AlogRecord(int module, int, int level, const char* format, A... values) {
    DlogRecord(module, level, format, values...);
}
#define DlogSub(module, part, level, ...) DlogRecord(module, level, __VA_ARGS__)
#define dlog_error(module, ...) OP_LOGE(module, __VA_ARGS__)
#define dlog_warn(...) ((void)0)
#define dlog_info(...) ((void)0)
#define dlog_debug(...) ((void)0)
