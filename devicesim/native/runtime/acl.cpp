// The ACL library that programs are linked with. It only passes calls on: program/process.py is the other end.
#include "../include/devicesim/acl/acl.h"

#include <errno.h>
#include <execinfo.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/time.h>
#include <unistd.h>

#include "../include/devicesim/acl/requests.h"
#include "../include/devicesim/data_types.h"

namespace devicesim::acl {
namespace {
constexpr int MOST_FRAMES = 24;

struct Call {
    char name[48];
    uint64_t thread, count, words[MOST_WORDS];
    void* frames[MOST_FRAMES];
};

enum class Action : uint64_t { RETURN, READ, WRITE, MAP, SHARE, UNMAP };
struct Order {
    Action action;
    uint64_t address, size, offset;
};

// The first page of the shared file. It outlasts the process.
struct LastWords {
    uint64_t signal, address, forked;
    void* frames[MOST_FRAMES];
};

int channel, sharedFile;
pid_t process;
itimerval patience;  // the processor time that may pass between two calls
LastWords* lastWords;
pthread_mutex_t oneAtATime = PTHREAD_MUTEX_INITIALIZER;
thread_local aclError lastError;

// A bad address fails as the program's own access would.
void Transfer(bool out, void* data, size_t size) {
    for (char* at = (char*)data; size;) {
        ssize_t done = out ? send(channel, at, size, MSG_NOSIGNAL) : recv(channel, at, size, 0);
        if (done > 0) at += done, size -= done;
        else if (done < 0 && errno == EFAULT)
            for (volatile char* byte = at;; byte++) {
                if (out) (void)char(*byte);
                else *byte = 0;
            }
        else if (done == 0 || errno != EINTR) _exit(1);
    }
}

void Map(const Order& order, int protection, int flags, int file) {
    void* mapped = mmap((void*)order.address, order.size, protection, flags | MAP_NORESERVE, file, order.offset);
    Transfer(true, &mapped, sizeof mapped);
}

int64_t Obey() {
    for (Order order;;) {
        Transfer(false, &order, sizeof order);
        switch (order.action) {
            case Action::RETURN:
                return order.address;
            case Action::READ:
                Transfer(true, (void*)order.address, order.size);
                break;
            case Action::WRITE:
                Transfer(false, (void*)order.address, order.size);
                break;
            case Action::MAP:
                Map(order, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1);
                break;
            case Action::SHARE:
                Map(order, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_FIXED, sharedFile);
                break;
            case Action::UNMAP:
                Map(order, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1);
                break;
        }
    }
}

void Dying(int number, siginfo_t* cause, void*) {
    if (getpid() == process) {
        lastWords->signal = number, lastWords->address = uint64_t(cause->si_addr);
        backtrace(lastWords->frames, MOST_FRAMES);
        if (number == SIGVTALRM) fflush(stdout);
    }
    raise(number);
}

[[gnu::constructor(101)]] void Connect() {
    const char* given = getenv("DEVICESIM_PROGRAM");
    long milliseconds = 0;
    if (!given || sscanf(given, "%d %d %ld", &channel, &sharedFile, &milliseconds) != 3) {
        fputs("this program runs only under `devicesim exec`\n", stderr);
        _exit(1);
    }
    unsetenv("DEVICESIM_PROGRAM");
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    process = getpid();
    fcntl(channel, F_SETFD, FD_CLOEXEC), fcntl(sharedFile, F_SETFD, FD_CLOEXEC);
    lastWords = (LastWords*)mmap(nullptr, sizeof(LastWords), PROT_READ | PROT_WRITE, MAP_SHARED, sharedFile, 0);
    backtrace(lastWords->frames, 1);  // its first call loads a library, which a handler must not do

    static char spareStack[1 << 16];
    const stack_t stack = {spareStack, 0, sizeof spareStack};
    sigaltstack(&stack, nullptr);
    struct sigaction action = {};
    action.sa_sigaction = Dying, action.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_RESETHAND;
    const int endings[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGVTALRM};
    for (int number : endings) sigaction(number, &action, nullptr);
    patience.it_value = {milliseconds / 1000, milliseconds % 1000 * 1000};
    setitimer(ITIMER_VIRTUAL, &patience, nullptr);
}

aclError Noted(aclError error) { return error ? lastError = error : error; }

// The text lasts until this thread asks for the same again.
const char* Text(const char* name, char (&text)[256]) { return Ask(name, text, sizeof text) ? text : nullptr; }
}

int64_t Request(const char* name, const uint64_t* words, int count) {
    if (getpid() != process) lastWords->forked = 1, _exit(1);
    Call call = {{}, uint64_t(pthread_self()), uint64_t(count), {}, {}};
    strncpy(call.name, name, sizeof call.name - 1);
    memcpy(call.words, words, count * sizeof *words);
    backtrace(call.frames, MOST_FRAMES);
    fflush(stdout);  // kernels print to the same place
    pthread_mutex_lock(&oneAtATime);
    Transfer(true, &call, sizeof call);
    int64_t result = Obey();
    setitimer(ITIMER_VIRTUAL, &patience, nullptr);
    pthread_mutex_unlock(&oneAtATime);
    return result;
}

void DeviceOnly() { Ask("device_only"), abort(); }
}

using namespace devicesim::acl;

extern "C" {
#define WORDS(...) __VA_OPT__(, ) __VA_ARGS__
#define DEFINE(name, parameters, words) \
    aclError name parameters { return Noted(Ask(#name WORDS words)); }
DEVICESIM_ACL_CALLS(DEFINE)

aclError aclrtPeekAtLastError(aclrtLastErrLevel) { return lastError; }
aclError aclrtGetLastError(aclrtLastErrLevel) {
    aclError error = lastError;
    return lastError = 0, error;
}
const char* aclGetRecentErrMsg() {
    thread_local char text[256];
    return Text("aclGetRecentErrMsg", text);
}
const char* aclrtGetSocName() {
    thread_local char text[256];
    return Text("aclrtGetSocName", text);
}
float aclFloat16ToFloat(aclFloat16 value) { return __builtin_bit_cast(_Float16, value); }
aclFloat16 aclFloatToFloat16(float value) { return __builtin_bit_cast(aclFloat16, _Float16(value)); }
size_t aclDataTypeSize(aclDataType type) {
#define SIZE(name, number, size) \
    if (type == number) return size > 0 && size < 1000 ? size : 0;
    DEVICESIM_DATA_TYPES(SIZE)
    return 0;
}

// What kernels' headers call, for a device function that the host's half has had to keep.
void devicesim_issue() { DeviceOnly(); }
void devicesim_ask() { DeviceOnly(); }
void devicesim_load() { DeviceOnly(); }
void devicesim_store() { DeviceOnly(); }
void devicesim_text() { DeviceOnly(); }
}
