/* The driver for C and C++: reads the call, runs its adapter, and writes the report. It is written
   in C89 and marked as a system header, so that it compiles under any flags of the teacher's. */
#pragma GCC system_header
#undef abort
#undef __assert_fail
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#ifdef __cplusplus
#include <cxxabi.h>
#include <new>
#include <stdexcept>
#include <typeinfo>
#endif
#include "adapter.h"

/* Runs the adapter of the function `name`, and returns whether there is one. */
static int salto_dispatch(const char *name);

static FILE *call_file, *report_file;
static int needs_comma;

static void fail(const char *message) {
    fprintf(stderr, "%s\n", message);
    exit(1);
}

static void read_bytes(void *bytes, size_t size) {
    if (fread(bytes, 1, size, call_file) != size) fail("The call is cut short.");
}

void *salto_allocate(long count, unsigned long size) {
    void *items = calloc((size_t)count + 1, size);
    if (!items) fail("The arguments do not fit in memory.");
    return items;
}

long long salto_read_integer(void) {
    long long value;
    read_bytes(&value, sizeof value);
    return value;
}

double salto_read_real(void) {
    double value;
    read_bytes(&value, sizeof value);
    return value;
}

char *salto_read_text(long *length) {
    long size = (long)salto_read_integer();
    char *text = (char *)salto_allocate(size, 1);
    read_bytes(text, (size_t)size);
    if (length) *length = size;
    return text;
}

static FILE *report(void) {
    if (!report_file) report_file = fopen(".salto-result", "w");
    if (!report_file) fail("The result cannot be written.");
    return report_file;
}

static FILE *next_value(void) {
    if (needs_comma) fputs(", ", report());
    needs_comma = 1;
    return report();
}

void salto_write_word(const char *word) { fputs(word, next_value()); }

void salto_open(const char *bracket) {
    salto_write_word(bracket);
    needs_comma = 0;
}

void salto_close(const char *bracket) {
    fputs(bracket, report());
    needs_comma = 1;
}

void salto_write_colon(void) {
    fputs(": ", report());
    needs_comma = 0;
}

void salto_write_signed(long long value) { fprintf(next_value(), "%lld", value); }

void salto_write_unsigned(unsigned long long value) { fprintf(next_value(), "%llu", value); }

void salto_write_real(double value) {
    char text[40];
    sprintf(text, "%.15g", value);
    if (strtod(text, 0) != value) sprintf(text, "%.17g", value);
    if (!strpbrk(text, ".en")) strcat(text, ".0");
    salto_write_word(text);
}

void salto_write_text(const char *text, long length) {
    const char *end;
    if (!text) {
        salto_write_word("None");
        return;
    }
    salto_write_word("'");
    for (end = text + (length < 0 ? (long)strlen(text) : length); text < end; text++) {
        if (*text == '\'' || *text == '\\') fprintf(report_file, "\\%c", *text);
        else if (*text == '\n') fputs("\\n", report_file);
        else if ((unsigned char)*text < ' ') fprintf(report_file, "\\x%02x", *text);
        else putc(*text, report_file);
    }
    putc('\'', report_file);
}

static void report_exception(const char *name, const char *other_names, const char *message) {
    fprintf(report(), "raises %s %s: %s", name, other_names, message);
    exit(0);
}

#ifdef __cplusplus
static void report_thrown(const char *other_names, const char *message) {
    int status;
    const char *name = abi::__cxa_demangle(abi::__cxa_current_exception_type()->name(), 0, 0, &status);
    const char *unqualified = name ? strrchr(name, ':') : 0;
    report_exception(!name || strpbrk(name, " <") ? "exception" : unqualified ? unqualified + 1 : name, other_names, message);
}

static int run_adapter(const char *name) {
    try {
        return salto_dispatch(name);
    } catch (const std::bad_alloc &) {
        throw;
    }
#define SALTO_CATCH(kind) catch (const std::kind &error) { report_thrown(#kind, error.what()); }
    SALTO_CATCH(invalid_argument) SALTO_CATCH(domain_error) SALTO_CATCH(out_of_range) SALTO_CATCH(length_error)
    SALTO_CATCH(logic_error) SALTO_CATCH(overflow_error) SALTO_CATCH(range_error) SALTO_CATCH(runtime_error)
    SALTO_CATCH(exception)
    catch (const char *message) {
        report_thrown("*", message);
    } catch (...) {
        report_thrown("*", "");
    }
    return 1;
}

extern "C" {
#else
#define run_adapter salto_dispatch

/* The program's own `abort` and `assert` are compiled as calls of these two. The C library's aborts,
   such as for a double free, do not come here, and so remain crashes. */
void salto_abort(void) {
    if (call_file) report_exception("abort", "*", "");
    abort();
}

void salto_assert_fail(const char *condition, const char *file, unsigned line, const char *function) {
    fprintf(stderr, "%s:%u: %s: Assertion `%s' failed.\n", file, line, function, condition);
    if (call_file) report_exception("abort", "*", condition);
    abort();
}
#endif

/* Makes the call and exits, if this run is a call. */
void salto_serve(void) {
    char *name = (char *)salto_allocate(4096, 1);
    call_file = fopen(".salto-call", "rb");
    if (!call_file) {
        free(name);
        return;
    }
    /* The next two lines hold the types, which the adapters know already. */
    if (fscanf(call_file, "%4096s %*s %*s", name) != 1 || getc(call_file) != '\n') fail("The call is cut short.");
    if (!run_adapter(name)) fputs("no such function", report());
    free(name);
    exit(0);
}

int __real_main(int, char **, char **);

__attribute__((weak)) int __wrap_main(int count, char **arguments, char **environment) {
    salto_serve();
    return __real_main(count, arguments, environment);
}

#ifdef __cplusplus
}
#endif

__attribute__((weak)) int main(void) {
    fail("The program has no `main`.");
    return 1;
}
