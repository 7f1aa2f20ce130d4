// Starts GoogleTest, Catch2 or doctest with a listener that reports each test. SALTO_HEADER is the
// framework's header. SALTO_MAIN is defined if the teacher's files have a `main`, which is then used.
#include <string>
#include <vector>

#include "report.h"

namespace {

std::string current, message;
const char *outcome;

void start(const std::string &name) {
  current = name, message.clear(), outcome = nullptr;
  salto_start(name.c_str());
}

void fail(const char *kind, const std::string &text) {
  if (!outcome) outcome = kind, message = text;
}

void finish() { salto_finish(current.c_str(), outcome, message.c_str()); }

// The names of the plan, with a backslash before each `special` character.
std::string planned(const std::string &separator, const std::string &special) {
  std::string all;
  for (size_t index = 0; index < salto_planned; index++) {
    if (index) all += separator;
    for (const char *letter = salto_plan[index].name; *letter; letter++)
      all += std::string(special.find(*letter) != std::string::npos, '\\') + *letter;
  }
  return all;
}

}  // namespace

#if defined SALTO_GTEST
#include SALTO_HEADER

namespace {

struct Listener : testing::EmptyTestEventListener {
  std::string suite;

  void OnTestSuiteStart(const testing::TestSuite &own) override {
    suite = std::string(own.name()) + ".";
    salto_emit("enter", suite.c_str(), "");
  }
  void OnTestStart(const testing::TestInfo &test) override { start(suite + test.name()); }
  void OnTestPartResult(const testing::TestPartResult &part) override {
    if (part.failed()) fail(part.file_name() ? "fail" : "error", part.summary());
  }
  void OnTestEnd(const testing::TestInfo &test) override {
    if (!test.result()->Passed()) fail(test.result()->Skipped() ? "skip" : "fail", "");
    finish();
  }
};

std::vector<std::string> arguments() {
  testing::UnitTest::GetInstance()->listeners().Append(new Listener);
  return {(salto_only ? "--gtest_filter=" : "--gtest_filter=*-") + planned(":", "")};
}

int run(int count, char **words) {
  testing::InitGoogleTest(&count, words);
  return RUN_ALL_TESTS();
}

}  // namespace

#elif defined SALTO_CATCH2
#define CATCH_CONFIG_RUNNER
#define CATCH_CONFIG_NO_POSIX_SIGNALS
#include SALTO_HEADER

namespace {

#if CATCH_VERSION_MAJOR >= 3
struct Listener : Catch::EventListenerBase {
  using EventListenerBase::EventListenerBase;
  void assertionEnded(const Catch::AssertionStats &stats) override { record(stats); }
#else
struct Listener : Catch::TestEventListenerBase {
  using TestEventListenerBase::TestEventListenerBase;
  bool assertionEnded(const Catch::AssertionStats &stats) override { return record(stats), true; }
#endif

  void record(const Catch::AssertionStats &stats) {
    const Catch::AssertionResult &result = stats.assertionResult;
    if (result.isOk()) return;
    std::string text = result.hasExpression() ? result.getExpressionInMacro() : "";
    if (result.hasExpandedExpression()) text += " with " + result.getExpandedExpression();
    for (const auto &info : stats.infoMessages) text += (text.empty() ? "" : "\n") + info.message;
    fail(result.getResultType() == Catch::ResultWas::ThrewException ? "error" : "fail", text);
  }
  void testCaseStarting(const Catch::TestCaseInfo &test) override { start(test.name); }
  void testCaseEnded(const Catch::TestCaseStats &stats) override {
    if (stats.totals.testCases.failed) fail("fail", "");
    else outcome = stats.totals.testCases.allOk() && stats.totals.testCases.passed + stats.totals.testCases.failedButOk ? nullptr : "skip";
    finish();
  }
};

std::vector<std::string> arguments() {
  const std::string special = "\\,[]\"~";
  if (!salto_planned) return {};
  return {salto_only ? "\"" + planned("\",\"", special) + "\"" : "~[.]~\"" + planned("\"~\"", special) + "\""};
}

int run(int count, char **words) { return Catch::Session().run(count, words); }

}  // namespace

CATCH_REGISTER_LISTENER(Listener)

#else
#define DOCTEST_CONFIG_IMPLEMENT
#define DOCTEST_CONFIG_NO_POSIX_SIGNALS
#include SALTO_HEADER

namespace {

struct Listener : doctest::IReporter {
  explicit Listener(const doctest::ContextOptions &) {}

  void test_case_start(const doctest::TestCaseData &test) override { start(test.m_name); }
  void log_assert(const doctest::AssertData &data) override {
    if (!data.m_failed || data.m_at & doctest::assertType::is_warn) return;
    std::string text = std::string(doctest::assertString(data.m_at)) + "( " + data.m_expr + " )";
    if (data.m_threw) text += std::string(" threw ") + data.m_exception.c_str();
    else if (data.m_decomp.size()) text += std::string(" with ") + data.m_decomp.c_str();
    fail("fail", text);
  }
  void log_message(const doctest::MessageData &data) override {
    if (!(data.m_severity & doctest::assertType::is_warn)) fail("fail", data.m_string.c_str());
  }
  void test_case_exception(const doctest::TestCaseException &thrown) override {
    fail("error", std::string("it threw ") + thrown.error_string.c_str());
  }
  void test_case_end(const doctest::CurrentTestCaseStats &stats) override {
    using namespace doctest::TestCaseFailureReason;
    if (!stats.failure_flags || stats.failure_flags & (ShouldHaveFailedAndDid | CouldHaveFailedAndDid | FailedExactlyNumTimes))
      outcome = nullptr;
    else fail("fail", "");
    finish();
  }
  void report_query(const doctest::QueryData &) override {}
  void test_run_start() override {}
  void test_run_end(const doctest::TestRunStats &) override {}
  void test_case_reenter(const doctest::TestCaseData &) override {}
  void subcase_start(const doctest::SubcaseSignature &) override {}
  void subcase_end() override {}
  void test_case_skipped(const doctest::TestCaseData &test) override {
    if (test.m_skip) salto_emit("skip", test.m_name, "");
  }
};

std::vector<std::string> arguments() {
  if (!salto_planned) return {};
  return {"--case-sensitive=true", (salto_only ? "--test-case=" : "--test-case-exclude=") + planned(",", "\\,")};
}

int run(int count, char **words) { return doctest::Context(count, words).run(); }

}  // namespace

DOCTEST_REGISTER_LISTENER("salto", 1, Listener);
#endif

extern "C" int __real_main(int, char **);

extern "C" int __wrap_main(int, char **words) {
  std::vector<std::string> texts = arguments();
  std::vector<char *> all = {words[0]};
  for (std::string &text : texts) all.push_back(&text[0]);
  all.push_back(nullptr);
#ifdef SALTO_MAIN
  __real_main(int(all.size()) - 1, all.data());
#else
  run(int(all.size()) - 1, all.data());
#endif
  salto_emit("end", "", "");
  return 0;
}
