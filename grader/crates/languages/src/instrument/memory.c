/* Linked into a program that is built with the sanitizers. It writes what they find to
 * ~/.salto-memory, whatever the program does with its streams, and it finds leaks: LeakSanitizer
 * needs ptrace and /proc, which the sandbox closes. It compiles as C and as C++. */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include <dlfcn.h>
#include <fcntl.h>
#include <link.h>
#include <setjmp.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>
#include <unwind.h>

#ifdef __cplusplus
extern "C" {
#endif

#define UNCHECKED __attribute__((no_sanitize_address, no_sanitize_undefined))

void __asan_set_error_report_callback(void (*)(const char *));
size_t __asan_get_alloc_stack(void *, void **, size_t, int *);
int __sanitizer_install_malloc_and_free_hooks(void (*)(const volatile void *, size_t), void (*)(const volatile void *));
void __sanitizer_start_switch_fiber(void **, const void *, size_t);
void __sanitizer_finish_switch_fiber(void *, const void **, size_t *);
void __sanitizer_symbolize_pc(void *, const char *, char *, size_t);
void __ubsan_get_current_report_data(const char **, const char **, const char **, unsigned *, unsigned *, char **);
void *__real_mmap(void *, size_t, int, int, int, off_t);
extern void *__libc_stack_end;
extern char salto_program_main __asm__("main") __attribute__((weak));

/* With more blocks alive at once, leaks are not looked for. */
enum { SLOTS = 1 << 23, SLOTS_PER_PAGE = 256, MOST_BLOCKS = SLOTS / 2, MOST_LEAKS = 50, MOST_FRAMES = 16 };

struct block { uintptr_t start; size_t size; };

static char path[4096], lock, is_page_used[SLOTS / SLOTS_PER_PAGE];
static pid_t first_process;
/* Open addressing, with the hash in address order, so that a small heap touches few pages. */
static struct block *table;
static size_t alive, *pending, pending_count;
static char *is_reached;
static int is_tracking;

UNCHECKED static void say(const char *text) {
  int file = open(path, O_WRONLY | O_CREAT | O_APPEND, 0600);
  if (file >= 0 && write(file, text, strlen(text))) close(file);
}

const char *__asan_default_options(void) {
  return "detect_leaks=0:handle_abort=1:allocator_may_return_null=1:quarantine_size_mb=64:"
         "verify_asan_link_order=0:print_legend=0:detect_odr_violation=0:detect_stack_use_after_return=0:"
         "stack_trace_format='#%n %m|%s:%l'";
}

UNCHECKED void __ubsan_on_report(void) {
  const char *kind, *message, *file;
  unsigned line, column;
  char *address, text[1000];
  __ubsan_get_current_report_data(&kind, &message, &file, &line, &column, &address);
  snprintf(text, sizeof text, "undefined %.400s:%u:%u: %.500s\n", file, line, column, message);
  say(text);
}

/* A program that maps memory may keep pointers where the search does not look. */
UNCHECKED void *__wrap_mmap(void *start, size_t size, int access, int flags, int file, off_t offset) {
  if (access & PROT_WRITE) is_tracking = 0;
  return __real_mmap(start, size, access, flags, file, offset);
}

UNCHECKED static void *reserve(size_t size) {
  void *start = __real_mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  return start == MAP_FAILED ? NULL : start;
}

UNCHECKED static size_t home_of(uintptr_t start) { return (start / 16 + (start >> 27) * 40503) % SLOTS; }

UNCHECKED static void on_malloc(const volatile void *start, size_t size) {
  size_t slot = home_of((uintptr_t)start);
  if (!is_tracking) return;
  while (__atomic_test_and_set(&lock, __ATOMIC_ACQUIRE)) {}
  while (table[slot].start) slot = (slot + 1) % SLOTS;
  table[slot].start = (uintptr_t)start, table[slot].size = size;
  is_page_used[slot / SLOTS_PER_PAGE] = 1;
  if (++alive > MOST_BLOCKS) is_tracking = 0;
  __atomic_clear(&lock, __ATOMIC_RELEASE);
}

UNCHECKED static void on_free(const volatile void *start) {
  size_t slot = home_of((uintptr_t)start), next;
  if (!is_tracking) return;
  while (__atomic_test_and_set(&lock, __ATOMIC_ACQUIRE)) {}
  while (table[slot].start && table[slot].start != (uintptr_t)start) slot = (slot + 1) % SLOTS;
  alive -= table[slot].start != 0;
  for (next = (slot + 1) % SLOTS; table[slot].start && table[next].start; next = (next + 1) % SLOTS)
    if ((next - home_of(table[next].start)) % SLOTS >= (next - slot) % SLOTS) table[slot] = table[next], slot = next;
  table[slot].start = 0;
  __atomic_clear(&lock, __ATOMIC_RELEASE);
}

UNCHECKED static void reach(size_t index) {
  if (!is_reached[index]) is_reached[index] = 1, pending[pending_count++] = index;
}

/* Marks each block into which a word of this range points. The table is sorted by now. */
UNCHECKED static void scan(uintptr_t start, size_t size) {
  uintptr_t at = (start + sizeof at - 1) / sizeof at * sizeof at;
  for (; at + sizeof at <= start + size; at += sizeof at) {
    uintptr_t word = *(uintptr_t *)at;
    size_t low = 0, high = alive;
    if (word < table[0].start) continue;
    while (high - low > 1) *(table[(low + high) / 2].start <= word ? &low : &high) = (low + high) / 2;
    if (word <= table[low].start + table[low].size) reach(low);
  }
}

UNCHECKED static int scan_globals(struct dl_phdr_info *module, size_t size, void *unused) {
  int index;
  (void)size, (void)unused;
  if (strstr(module->dlpi_name, "san.so")) return 0;
  for (index = 0; index < module->dlpi_phnum; index++) {
    const ElfW(Phdr) *part = &module->dlpi_phdr[index];
    if (part->p_type == PT_LOAD && part->p_flags & PF_W) scan(module->dlpi_addr + part->p_vaddr, part->p_memsz);
    if (part->p_type == PT_TLS && module->dlpi_tls_data) scan((uintptr_t)module->dlpi_tls_data, part->p_memsz);
  }
  return 0;
}

UNCHECKED static _Unwind_Reason_Code find_main(struct _Unwind_Context *frame, void *found) {
  *(int *)found |= _Unwind_GetRegionStart(frame) == (uintptr_t)&salto_program_main;
  return _URC_NO_REASON;
}

UNCHECKED static int by_start(const void *a, const void *b) {
  uintptr_t first = ((const struct block *)a)->start, second = ((const struct block *)b)->start;
  return (first > second) - (first < second);
}

/* The C library and the loader keep some pointers where the search does not look. */
UNCHECKED static int is_of_runtime(size_t index) {
  void *frames[2];
  int thread;
  Dl_info module;
  if (__asan_get_alloc_stack((void *)table[index].start, frames, 2, &thread) < 2 || !dladdr(frames[1], &module)) return 1;
  return (uintptr_t)module.dli_fbase == getauxval(AT_BASE) || strstr(module.dli_fname, "/libc.so");
}

UNCHECKED static void report_leak(size_t index) {
  void *frames[MOST_FRAMES];
  char text[1000], *place;
  Dl_info module, own;
  int thread;
  size_t depth = __asan_get_alloc_stack((void *)table[index].start, frames, MOST_FRAMES, &thread), frame;
  snprintf(text, sizeof text, "leak %lu\n", (unsigned long)table[index].size);
  say(text);
  for (frame = 1; frame < depth; frame++) {
    /* The libraries' lines are slow to look up, and of no use to a student. */
    if (!dladdr(frames[frame], &module) || !dladdr(path, &own) || module.dli_fbase != own.dli_fbase) continue;
    memset(text, 0, sizeof text);
    /* The call is just before the address that it returns to, and this subtracts that once more. */
    __sanitizer_symbolize_pc((char *)frames[frame] + 1, "#%n %m|%s:%l\n", text, sizeof text - 2);
    for (place = text; *place; place += strlen(place) + 1) say(place);
  }
}

/* A block has leaked if no chain of pointers leads to it from a global, or from the stack of a
 * `main` that has not returned. This runs after the program's own destructors. */
UNCHECKED __attribute__((destructor(101))) static void find_leaks(void) {
  const unsigned *threads = (const unsigned *)dlsym(RTLD_DEFAULT, "__nptl_nthreads");
  size_t slot, index, count = 0, leaks = 0;
  int is_in_main = 0;
  jmp_buf registers;
  if (!is_tracking || !alive || getpid() != first_process || (threads && *threads > 1)) return;
  is_tracking = 0;
  _Unwind_Backtrace(find_main, &is_in_main);
  __builtin_unwind_init();
  setjmp(registers);
  pending = (size_t *)reserve(alive * sizeof *pending), is_reached = (char *)reserve(alive);
  if (!pending || !is_reached) return;
  for (slot = 0; slot < SLOTS && count < alive; slot++)
    if (!is_page_used[slot / SLOTS_PER_PAGE]) slot += SLOTS_PER_PAGE - 1;
    else if (table[slot].start) table[count++] = table[slot];
  qsort(table, alive, sizeof *table, by_start);
  dl_iterate_phdr(scan_globals, NULL);
  if (is_in_main) scan((uintptr_t)&registers, (uintptr_t)__libc_stack_end - (uintptr_t)&registers);
  for (index = 0; index <= alive; index++) {
    while (pending_count) slot = pending[--pending_count], scan(table[slot].start, table[slot].size);
    if (index < alive && !is_reached[index] && is_of_runtime(index)) reach(index);
  }
  for (index = 0; index < alive && leaks < MOST_LEAKS; index++)
    if (!is_reached[index]) report_leak(index), leaks++;
}

UNCHECKED __attribute__((constructor(101))) static void begin(void) {
  const size_t stack_size = (size_t)1 << 30;
  struct rlimit stack;
  /* Without /proc, AddressSanitizer does not know where the stack is. It would then keep no traces
   * of allocations, and see errors after a `longjmp` or an exception. */
  __sanitizer_start_switch_fiber(NULL, (char *)((uintptr_t)__libc_stack_end | 4095) + 1 - stack_size, stack_size);
  __sanitizer_finish_switch_fiber(NULL, NULL, NULL);
  snprintf(path, sizeof path, "%s/.salto-memory", getenv("HOME"));
  say("started\n");
  /* Endless recursion must meet the end of the stack, where it is reported, before the memory limit. */
  if (!getrlimit(RLIMIT_STACK, &stack) && stack.rlim_cur > stack_size / 4)
    stack.rlim_cur = stack_size / 4, setrlimit(RLIMIT_STACK, &stack);
  first_process = getpid();
  __asan_set_error_report_callback(say);
  table = (struct block *)reserve(SLOTS * sizeof *table);
  is_tracking = table && __sanitizer_install_malloc_and_free_hooks(on_malloc, on_free);
}

#ifdef __cplusplus
}
#endif
