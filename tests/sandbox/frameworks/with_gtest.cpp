#include <gtest/gtest.h>

TEST(Sandbox, Captures) {
    testing::internal::CaptureStdout();
    puts("hello");
    EXPECT_EQ(testing::internal::GetCapturedStdout(), "hello\n");
}

TEST(Sandbox, Dies) { EXPECT_DEATH(abort(), ""); }
