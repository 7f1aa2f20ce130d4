/* Runs main on a stack of its own. It is linked only where salto was started under a hard limit on
   stack size, which no run can raise. Pages count as memory once they are touched. */
#include <sys/mman.h>
#include <ucontext.h>

#ifdef __cplusplus
extern "C" {
#endif

int __real_main(int, char **, char **);

static int count, status;
static char **arguments, **environment;

/* The driver for function calls, if there is one. */
void salto_serve(void) __attribute__((weak));

static void run_main(void) {
    if (salto_serve) salto_serve();
    status = __real_main(count, arguments, environment);
}

int __wrap_main(int argc, char **argv, char **envp) {
    static ucontext_t outer, inner;
    const size_t size = (size_t)(sizeof(size_t) > 4 ? 4 : 1) << 30, guard = 1 << 20;
    char *stack = (char *)mmap(0, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
    if (stack == MAP_FAILED || getcontext(&inner) != 0) return __real_main(argc, argv, envp);
    mprotect(stack, guard, PROT_NONE);
    count = argc, arguments = argv, environment = envp;
    inner.uc_stack.ss_sp = stack;
    inner.uc_stack.ss_size = size;
    inner.uc_link = &outer;
    makecontext(&inner, run_main, 0);
    swapcontext(&outer, &inner);
    return status;
}

#ifdef __cplusplus
}
#endif
