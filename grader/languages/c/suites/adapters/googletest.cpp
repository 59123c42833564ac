// A listener. GTEST_FILTER, in the environment, names the wanted tests.
#include <gtest/gtest.h>

#include <string>

#include "adapter.h"

namespace {

std::string name_of(const testing::TestInfo &test) {
    return std::string(test.test_case_name()) + "." + test.name();
}

class Listener : public testing::EmptyTestEventListener {
    bool in_target = false;

    void OnTestProgramStart(const testing::UnitTest &all) override {
        if (!grader_is_listing) return;
        for (int group = 0; group < all.total_test_case_count(); group++) {
            for (int at = 0; at < all.GetTestCase(group)->total_test_count(); at++) {
                const testing::TestInfo &test = *all.GetTestCase(group)->GetTestInfo(at);
                if (test.should_run())
                    grader_announce(name_of(test).c_str(), test.file(), test.line(), "");
            }
        }
        grader_finish("passed");
    }

    void OnTestStart(const testing::TestInfo &test) override {
        in_target = name_of(test) == grader_target();
        if (in_target) grader_begin();
    }

    void OnTestPartResult(const testing::TestPartResult &part) override {
        if (!in_target || !part.failed()) return;
        const std::string said = part.summary();
        auto says = [&](const char *words) { return said.find(words) != std::string::npos; };
        if (says("C++ exception") || (says("Actual: it throws") && !says("it throws nothing")))
            grader_unexpected_exception();
        grader_failed_check(part.file_name(), part.line_number(), part.summary());
    }

    void OnTestEnd(const testing::TestInfo &test) override {
        if (!in_target) return;
        const testing::TestResult &result = *test.result();
        grader_returned();
        grader_finish(result.Failed() ? "failed" : result.Passed() ? "passed" : "skipped");
    }
};

const bool is_listening = [] {
    testing::TestEventListeners &listeners = testing::UnitTest::GetInstance()->listeners();
    delete listeners.Release(listeners.default_result_printer());
    listeners.Append(new Listener);
    return true;
}();

}  // namespace
