// The logs below errors. Only if they are asked for does this header follow logs.h, since their arguments may name
// what devicesim lacks.
#pragma once
#include "logs.h"

#ifdef DEVICESIM_LOGS_DO_NOT_COMPILE
namespace devicesim {
static const int toldOfLostLogs =
    fprintf(stderr, "the logs of %s do not compile, and are left out\n", basename(__BASE_FILE__));
}
#else
#undef OP_LOGD
#undef OP_LOGI
#undef OP_LOGW
#undef OP_EVENT
#undef OpLogSub
#undef dlog_debug
#undef dlog_info
#undef dlog_warn
#define DEVICESIM_LOG(level, ...) \
    (devicesim::Shows(level) ? devicesim::Show(level, __FILE__, __LINE__, __VA_ARGS__) : (void)0)
#define OP_LOGD(op, ...) DEVICESIM_LOG(DLOG_DEBUG, __VA_ARGS__)
#define OP_LOGI(op, ...) DEVICESIM_LOG(DLOG_INFO, __VA_ARGS__)
#define OP_LOGW(op, ...) DEVICESIM_LOG(DLOG_WARN, __VA_ARGS__)
#define OP_EVENT OP_LOGI
#define OpLogSub(module, level, op, ...) \
    ((level) == DLOG_ERROR ? OP_LOGE(op, __VA_ARGS__) : DEVICESIM_LOG(level, __VA_ARGS__))
#define dlog_debug OP_LOGD
#define dlog_info OP_LOGI
#define dlog_warn OP_LOGW
#endif
