/* What an adapter uses to read arguments and write a result. It follows the submission's code in
   the same file, so it includes nothing. A type that does not fit fails to compile. */
#pragma GCC system_header

void *salto_allocate(long count, unsigned long size);
long long salto_read_integer(void);
double salto_read_real(void);
char *salto_read_text(long *length);
void salto_open(const char *bracket);
void salto_close(const char *bracket);
void salto_write_colon(void);
void salto_write_word(const char *word);
void salto_write_signed(long long value);
void salto_write_unsigned(unsigned long long value);
void salto_write_real(double value);
/* A negative length means up to the first zero byte. */
void salto_write_text(const char *text, long length);

#define SALTO_REQUIRE(condition) ((void)sizeof(char[(condition) ? 1 : -1]))
/* Only a number can be multiplied. 8 is the compiler's class of real types. */
#define SALTO_IS_REAL(x) (__builtin_classify_type((x) * 1) == 8)

#define SALTO_READ_Int(x) ((void)SALTO_IS_REAL(x), (x) = salto_read_integer())
#define SALTO_READ_Bool(x) SALTO_READ_Int(x)
#define SALTO_READ_Float(x) (SALTO_REQUIRE(SALTO_IS_REAL(x)), (x) = salto_read_real())
#define SALTO_WRITE_Int(x) (SALTO_IS_REAL(x) ? salto_write_real(x) : (x) > 0 ? salto_write_unsigned(x) : salto_write_signed(x))
#define SALTO_WRITE_Float(x) SALTO_WRITE_Int(x)
#define SALTO_WRITE_Bool(x) salto_write_word((x) * 1 ? "True" : "False")

#ifndef __cplusplus

#define SALTO_ALLOCATE(items, count) ((items) = salto_allocate(count, sizeof *(items)))
#define SALTO_READ_Str(x) (SALTO_REQUIRE(sizeof *(x) == 1), (x) = (void *)salto_read_text(0))
#define SALTO_WRITE_Str(x) (SALTO_REQUIRE(sizeof *(x) == 1), salto_write_text((const char *)(x), -1))

#else

#define SALTO_ALLOCATE(items, count) salto::allocate(items, count)
#define SALTO_READ_Str(x) salto::Str::read(x)
#define SALTO_WRITE_Str(x) salto::Str::write(x)

namespace salto {

template <class T> void allocate(T *&items, long count) { items = new T[count + 1](); }

/* Passes a `char **` also where the function takes `const char **`. */
template <class T> struct AnyConst {
    T pointer;
    explicit AnyConst(T given) : pointer(given) {}
    template <class U> operator U *() const { return const_cast<U *>(pointer); }
};

#define SALTO_NUMBER(name)                                                        \
    struct name {                                                                 \
        template <class T> static void read(T &x) { SALTO_READ_##name(x); }       \
        template <class T> static void write(const T &x) { SALTO_WRITE_##name(x); } \
    };
SALTO_NUMBER(Int)
SALTO_NUMBER(Float)
SALTO_NUMBER(Bool)

struct Str {
    static void read(char *&x) { x = salto_read_text(0); }
    static void read(const char *&x) { x = salto_read_text(0); }
    template <class T> static void read(T &x) {
        long length;
        const char *text = salto_read_text(&length);
        x = T(text, length);
    }
    static void write(char *x) { salto_write_text(x, -1); }
    static void write(const char *x) { salto_write_text(x, -1); }
    template <class T> static void write(const T &x) { salto_write_text(x.empty() ? "" : x.data(), x.size()); }
};

template <class Item> struct List {
    template <class T> static void read(T &x) {
        for (long count = salto_read_integer(); count > 0; count--) {
            typename T::value_type item = typename T::value_type();
            Item::read(item);
            x.push_back(item);
        }
    }
    template <class T> static void write(const T &x) {
        salto_open("[");
        for (typename T::const_iterator item = x.begin(); item != x.end(); ++item) Item::write(*item);
        salto_close("]");
    }
};

template <class Key, class Item> struct Map {
    template <class T> static void read(T &x) {
        for (long count = salto_read_integer(); count > 0; count--) {
            typename T::key_type key = typename T::key_type();
            Key::read(key);
            Item::read(x[key]);
        }
    }
    template <class T> static void write(const T &x) {
        salto_open("{");
        for (typename T::const_iterator entry = x.begin(); entry != x.end(); ++entry) {
            Key::write(entry->first);
            salto_write_colon();
            Item::write(entry->second);
        }
        salto_close("}");
    }
};

/* Lets `get<N>(x)` find `std::get` by its argument. */
template <int> void get();

/* The items of a tuple from the Nth on. */
template <int N, class Item, class Rest> struct Tuple {
    template <class T> static void read(T &x) {
        Item::read(get<N>(x));
        Rest::read(x);
    }
    template <class T> static void write(const T &x) {
        if (N == 0) salto_open("(");
        Item::write(get<N>(x));
        Rest::write(x);
    }
};

template <int Length> struct TupleEnd {
    template <class T> static void read(T &) {}
    template <class T> static void write(const T &) { salto_close(Length == 1 ? ",)" : ")"); }
};

}

#endif
