// A listener for Catch2 2 and 3. It takes the unwanted tests out of the registry, so that a main
// which ignores its arguments changes nothing, and no name needs escaping.
#define CATCH_CONFIG_EXTERNAL_INTERFACES
#include GRADER_FRAMEWORK_HEADER

// The single headers, of either version, hold everything. Version 3's small ones do not.
#if !defined(CATCH_VERSION_MAJOR) && __has_include(<catch2/catch_all.hpp>)
#include <catch2/catch_all.hpp>
#endif

#include <string>
#include <vector>

#include "adapter.h"

namespace {

#if CATCH_VERSION_MAJOR >= 3
using Base = Catch::EventListenerBase;
using Test = Catch::TestCaseHandle;
using Ended = void;
#else
using Base = Catch::TestEventListenerBase;
using Test = Catch::TestCase;
using Ended = bool;
#endif

class Listener : public Base {
    std::string target;
    bool in_target = false;

  public:
    using Base::Base;

    void testRunStarting(const Catch::TestRunInfo &) override {
        const std::vector<Test> &all = Catch::getRegistryHub().getTestCaseRegistry().getAllTests();
        std::vector<Test> wanted;
        for (const Test &test : all) {
            const Catch::TestCaseInfo &info = test.getTestCaseInfo();
            if (info.isHidden()) continue;
            grader_role role = grader_announce(info.name.c_str(), info.lineInfo.file,
                                               info.lineInfo.line, info.tagsAsString().c_str());
            if (role != GRADER_OTHER) wanted.push_back(test);
            if (role == GRADER_TARGET) target = info.name;
        }
        if (grader_is_listing) grader_finish("passed");
        const_cast<std::vector<Test> &>(all).swap(wanted);
    }

    void testCaseStarting(const Catch::TestCaseInfo &info) override {
        in_target = info.name == target;
        if (in_target) grader_begin();
    }

    Ended assertionEnded(const Catch::AssertionStats &stats) override {
        const Catch::AssertionResult &result = stats.assertionResult;
        // A library that was built elsewhere has its own handler, which raises the signal again.
        if (result.getResultType() == Catch::ResultWas::FatalErrorCondition) in_target = false;
        if (!in_target || result.isOk()) return Ended(true);
        std::string text;
        if (result.getResultType() == Catch::ResultWas::ThrewException) {
            grader_unexpected_exception();
            text = "an exception was thrown: ";
        } else if (result.getResultType() == Catch::ResultWas::DidntThrowException) {
            text = "no exception was thrown\n";
        } else if (result.hasExpression()) {
            text = result.getExpandedExpression() + " is false\n";
        }
        for (const Catch::MessageInfo &message : stats.infoMessages) text += message.message + "\n";
        grader_failed_check(result.getSourceInfo().file, result.getSourceInfo().line, text.c_str());
        return Ended(true);
    }

    void testCaseEnded(const Catch::TestCaseStats &stats) override {
        if (!in_target) return;
        const Catch::Counts &tests = stats.totals.testCases;
        grader_returned();
        grader_finish(tests.failed ? "failed" : tests.passed || tests.failedButOk ? "passed" : "skipped");
    }
};

}  // namespace

CATCH_REGISTER_LISTENER(Listener)
