/* The plan, and the file of events that `protocol.rs` describes, for the drivers in C and C++. */
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/time.h>
#include <time.h>
#include <unistd.h>

enum { SALTO_MS_TO_LOAD = 5000, SALTO_LONGEST_MESSAGE = 2000 };

static struct { char *token, *name; } *salto_plan;
static size_t salto_planned;
static long salto_cpu_ms, salto_wall_ms;
/* Whether only the tests of the plan run. Otherwise the plan names those that do not. */
static int salto_only, salto_file;

static const char *salto_token(const char *name) {
  size_t index;
  for (index = 0; index < salto_planned; index++)
    if (!strcmp(salto_plan[index].name, name)) return salto_plan[index].token;
  return salto_only ? "-" : "";
}

static int salto_wants(const char *name) { return strcmp(salto_token(name), "-") != 0; }

static void salto_emit(const char *kind, const char *name, const char *text) {
  static char line[4 * SALTO_LONGEST_MESSAGE];
  struct timespec now;
  size_t length, index;
  clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &now);
  length = (size_t)snprintf(line, sizeof line, "%s\t%ld\t%.1000s\t", kind,
                            (long)now.tv_sec * 1000000 + now.tv_nsec / 1000, name);
  for (index = 0; text[index] && index < SALTO_LONGEST_MESSAGE; index++) {
    if (text[index] == '\\' || text[index] == '\n') line[length++] = '\\';
    line[length++] = text[index] == '\n' ? 'n' : text[index];
  }
  line[length++] = '\n';
  if (write(salto_file, line, length) < 0) _exit(1);
}

/* The timers' signals end the process. */
static void salto_set_timers(long extra_ms) {
  struct itimerval timer;
  memset(&timer, 0, sizeof timer);
  timer.it_value.tv_sec = (salto_cpu_ms + extra_ms) / 1000;
  timer.it_value.tv_usec = (salto_cpu_ms + extra_ms) % 1000 * 1000;
  setitimer(ITIMER_PROF, &timer, NULL);
  timer.it_value.tv_sec = (salto_wall_ms + extra_ms) / 1000;
  timer.it_value.tv_usec = (salto_wall_ms + extra_ms) % 1000 * 1000;
  setitimer(ITIMER_REAL, &timer, NULL);
}

static void salto_start(const char *name) {
  salto_emit("start", name, "");
  salto_set_timers(0);
}

/* `kind` is null if the test passed. */
static void salto_finish(const char *name, const char *kind, const char *message) {
  salto_emit(kind ? kind : "pass", name, kind ? message : salto_token(name));
  salto_set_timers(SALTO_MS_TO_LOAD);
}

/* This runs before the submission's own constructors, which then find no plan to read. */
__attribute__((constructor(101))) static void salto_read_plan(void) {
  FILE *plan = fopen(".salto-tests", "r");
  char mode[8], *line = NULL;
  size_t room = 0;
  if (!plan || fscanf(plan, "%ld %ld %7s ", &salto_cpu_ms, &salto_wall_ms, mode) != 3) _exit(1);
  salto_only = !strcmp(mode, "only");
  for (; getline(&line, &room, plan) > 0; line = NULL, room = 0) {
    salto_plan = (__typeof__(salto_plan))realloc(salto_plan, (salto_planned + 1) * sizeof *salto_plan);
    salto_plan[salto_planned].token = strtok(line, " ");
    salto_plan[salto_planned++].name = strtok(NULL, "\n");
  }
  free(line);
  fclose(plan);
  unlink(".salto-tests");
  salto_file = open(".salto-report", O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600);
  salto_emit("enter", "", "");
  salto_set_timers(SALTO_MS_TO_LOAD);
}
