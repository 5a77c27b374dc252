// Tells devicesim which gtest test is running, and which of its shell commands fail: most tests drop that status.
#include <gtest/gtest.h>

#include "../include/devicesim/acl/requests.h"

using devicesim::acl::Ask;

namespace {
struct Listener : testing::EmptyTestEventListener {
    void OnTestStart(const testing::TestInfo& test) override {
        const std::string name = std::string(test.test_suite_name()) + "." + test.name();
        Ask("test_started", name.data(), name.size());
    }
    void OnTestEnd(const testing::TestInfo& test) override { Ask("test_ended", test.result()->Failed()); }
};
const bool listening = (testing::UnitTest::GetInstance()->listeners().Append(new Listener), true);
}

extern "C" int __real_system(const char* command);
extern "C" int __wrap_system(const char* command) {
    fflush(stdout);
    const int status = __real_system(command);
    if (command && status) Ask("command_failed", command, strlen(command));
    return status;
}
