/* Unity itself, with a report on each test. SALTO_UNITY is the path of its source, and `files.h`
 * lists the test files, whose `main`, `setUp` and `tearDown` have been renamed. */
#include "report.h"

static char salto_message[SALTO_LONGEST_MESSAGE];
static size_t salto_length;

static void salto_print(int letter) {
  if (salto_length + 1 < sizeof salto_message) salto_message[salto_length++] = (char)letter;
  salto_message[salto_length] = 0;
}

#undef UNITY_OUTPUT_COLOR
/* Older versions would bring a `setUp` of their own. */
#define UNITY_NO_WEAK
#define UNITY_OUTPUT_CHAR(letter) salto_print(letter)
#define UnityDefaultTestRun salto_run_test
#include SALTO_UNITY
#undef UnityDefaultTestRun

#define SALTO_FILE(number, prefix) \
  int salto_main_##number(int, char **); \
  __attribute__((weak)) void salto_set_up_##number(void), salto_tear_down_##number(void);
#include "files.h"
#undef SALTO_FILE

static const struct {
  const char *prefix;
  int (*run)(int, char **);
  void (*set_up)(void), (*tear_down)(void);
} salto_files[] = {
#define SALTO_FILE(number, prefix) {prefix, salto_main_##number, salto_set_up_##number, salto_tear_down_##number},
#include "files.h"
};
static size_t salto_current;

void setUp(void) {
  if (salto_files[salto_current].set_up) salto_files[salto_current].set_up();
}

void tearDown(void) {
  if (salto_files[salto_current].tear_down) salto_files[salto_current].tear_down();
}

void UnityDefaultTestRun(UnityTestFunction test, const char *own_name, const int line) {
  const size_t failures = Unity.TestFailures, ignores = Unity.TestIgnores;
  char name[1000], *message;
  snprintf(name, sizeof name, "%s%s", salto_files[salto_current].prefix, own_name);
  if (!salto_wants(name)) return;
  salto_message[salto_length = 0] = 0;
  salto_start(name);
  salto_run_test(test, own_name, line);
  message = strstr(salto_message, ":FAIL");
  message = message ? message + 5 + strspn(message + 5, ": ") : salto_message;
  salto_finish(name, Unity.TestFailures != failures ? "fail" : Unity.TestIgnores != ignores ? "skip" : NULL, message);
}

int __wrap_main(int count, char **words) {
  for (; salto_current < sizeof salto_files / sizeof *salto_files; salto_current++)
    salto_files[salto_current].run(count, words);
  salto_emit("end", "", "");
  return 0;
}
