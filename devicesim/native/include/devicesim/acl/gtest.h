// The system's gtest. By way of this header the user's macros are kept from it, so it is the same for all tests.
#pragma once
#if __has_include(<gtest/gtest.h>)
#include <gtest/gtest.h>
#endif
