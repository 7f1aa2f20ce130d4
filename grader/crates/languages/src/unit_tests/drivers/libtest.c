/* Runs the programs that `rustc --test` makes. Rust's test harness has no listeners, so each test
 * gets a process, and this one, which holds none of the submission's code, reads what it prints.
 * Usage: libtest PREFIX PROGRAM [PREFIX PROGRAM]... */
#include <signal.h>
#include <sys/resource.h>
#include <sys/wait.h>

#include "report.h"

static char output[1 << 20];

/* Gives the wait status. Of a long output, only the last part is kept. */
static int run(char *program, const char *first, const char *second) {
  int ends[2], status = 0;
  size_t length = 0;
  ssize_t count;
  pid_t child;
  if (pipe(ends) || (child = fork()) < 0) exit(1);
  if (!child) {
    salto_set_timers(0);
    dup2(ends[1], 1), close(ends[0]), close(ends[1]);
    execl(program, program, "--test-threads=1", "--color=never", first, second, (char *)NULL);
    _exit(1);
  }
  close(ends[1]);
  while ((count = read(ends[0], output + length, sizeof output - 1 - length)) > 0)
    if ((length += (size_t)count) == sizeof output - 1) length = 0;
  close(ends[0]);
  output[length] = 0;
  waitpid(child, &status, 0);
  return status;
}

static void run_test(char *program, const char *own_name, const char *name) {
  char *message, *end;
  int status;
  salto_emit("start", name, "");
  salto_set_timers(SALTO_MS_TO_LOAD);
  status = run(program, "--exact", own_name);
  if (WIFSIGNALED(status)) raise(WTERMSIG(status));
  if (!strstr(output, "\ntest result: ")) exit(WEXITSTATUS(status));
  if (!status) {
    salto_finish(name, strstr(output, "\ntest result: ok. 1 passed;") ? NULL : "skip", "");
    return;
  }
  message = strstr(output, "panicked at ");
  message = message ? message : strstr(output, " stdout ----\n");
  message = message ? message : output;
  if ((end = strstr(message, "\nnote: run with")) || (end = strstr(message, "\n\nfailures:"))) *end = 0;
  if (!strncmp(message, "panicked at src/", 16)) salto_finish(name, "error", message);
  else salto_finish(name, "fail", (end = strchr(message, '\n')) ? end + 1 : message);
}

int main(int count, char **words) {
  int index;
  for (index = 1; index + 1 < count; index += 2) {
    char name[1000], *list, *line, *rest;
    run(words[index + 1], "--list", "--format=terse");
    list = strdup(output);
    for (line = strtok_r(list, "\n", &rest); line; line = strtok_r(NULL, "\n", &rest)) {
      char *end = strstr(line, ": test");
      if (!end) continue;
      *end = 0;
      snprintf(name, sizeof name, "%s%s", words[index], line);
      if (salto_wants(name)) run_test(words[index + 1], line, name);
    }
    free(list);
  }
  salto_emit("end", "", "");
  return 0;
}
