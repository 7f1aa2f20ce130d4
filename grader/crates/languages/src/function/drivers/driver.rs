//! The driver for Rust: reads the call, runs its adapter, and writes the report. The compiler
//! infers each argument's type from the submission's own declaration.

use std::collections::{BTreeMap, HashMap, VecDeque};
use std::fmt::Write as _;
use std::io::Write as _;

/// The encoded arguments that are still to be read.
pub struct Input<'a>(&'a [u8]);

impl<'a> Input<'a> {
    fn bytes(&mut self, count: usize) -> &'a [u8] {
        let (bytes, rest) = self.0.split_at(count);
        self.0 = rest;
        bytes
    }

    fn integer(&mut self) -> i64 {
        let mut word = [0; 8];
        word.copy_from_slice(self.bytes(8));
        i64::from_ne_bytes(word)
    }

    fn line(&mut self) -> String {
        let length = self.0.iter().take_while(|&&byte| byte != b'\n').count();
        String::from_utf8_lossy(&self.bytes(length + 1)[..length]).into_owned()
    }
}

// The types of the signature. A tuple is written as a tuple of these.
pub struct Int;
pub struct Float;
pub struct Bool;
pub struct Str;
pub struct List<T>(T);
pub struct Map<K, V>(K, V);

/// A type that can hold an argument of the signature's type `S`.
pub trait Argument<S> {
    fn read(input: &mut Input) -> Self;
}

/// A type that can be written as a Python literal.
pub trait Literal {
    fn write(&self, out: &mut String);

    fn report(&self) -> String {
        let mut out = String::new();
        self.write(&mut out);
        out
    }
}

macro_rules! numbers {
    ($($number:ty)*) => {$(
        impl Argument<Int> for $number {
            fn read(input: &mut Input) -> Self {
                input.integer() as Self
            }
        }
        impl Literal for $number {
            fn write(&self, out: &mut String) {
                let _ = write!(out, "{:?}", self);
            }
        }
    )*};
}
numbers!(i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize f32 f64);

impl Argument<Float> for f64 {
    fn read(input: &mut Input) -> Self {
        f64::from_bits(input.integer() as u64)
    }
}

impl Argument<Float> for f32 {
    fn read(input: &mut Input) -> Self {
        f64::from_bits(input.integer() as u64) as f32
    }
}

impl Argument<Bool> for bool {
    fn read(input: &mut Input) -> Self {
        input.integer() != 0
    }
}

impl Argument<Str> for String {
    fn read(input: &mut Input) -> Self {
        let length = input.integer() as usize;
        String::from_utf8_lossy(input.bytes(length)).into_owned()
    }
}

impl Argument<Str> for &str {
    fn read(input: &mut Input) -> Self {
        Box::leak(<String as Argument<Str>>::read(input).into_boxed_str())
    }
}

macro_rules! references {
    ($($mutable:tt)?) => {
        impl<S, T: Argument<S>> Argument<S> for &$($mutable)? T {
            fn read(input: &mut Input) -> Self {
                Box::leak(Box::new(T::read(input)))
            }
        }
        impl<S, T: Argument<S>> Argument<List<S>> for &$($mutable)? [T] {
            fn read(input: &mut Input) -> Self {
                Box::leak(<Vec<T> as Argument<List<S>>>::read(input).into_boxed_slice())
            }
        }
        impl<T: Literal + ?Sized> Literal for &$($mutable)? T {
            fn write(&self, out: &mut String) {
                (**self).write(out)
            }
        }
    };
}
references!();
references!(mut);

macro_rules! lists {
    ($($list:ident)*) => {$(
        impl<S, T: Argument<S>> Argument<List<S>> for $list<T> {
            fn read(input: &mut Input) -> Self {
                (0..input.integer()).map(|_| T::read(input)).collect()
            }
        }
        impl<T: Literal> Literal for $list<T> {
            fn write(&self, out: &mut String) {
                write_all(out, "[", self, T::write, "]")
            }
        }
    )*};
}
lists!(Vec VecDeque);

macro_rules! maps {
    ($($map:ident)*) => {$(
        impl<R, S, K: Argument<R> + Ord + std::hash::Hash, V: Argument<S>> Argument<Map<R, S>> for $map<K, V> {
            fn read(input: &mut Input) -> Self {
                (0..input.integer()).map(|_| (K::read(input), V::read(input))).collect()
            }
        }
        impl<K: Literal, V: Literal> Literal for $map<K, V> {
            fn write(&self, out: &mut String) {
                let entry = |(key, value): (&K, &V), out: &mut String| {
                    key.write(out);
                    out.push_str(": ");
                    value.write(out);
                };
                write_all(out, "{", self, entry, "}")
            }
        }
    )*};
}
maps!(HashMap BTreeMap);

macro_rules! tuples {
    ($(($close:expr; $($index:tt $shape:ident $item:ident),*))*) => {$(
        impl<$($shape, $item: Argument<$shape>),*> Argument<($($shape,)*)> for ($($item,)*) {
            fn read(input: &mut Input) -> Self {
                ($($item::read(input),)*)
            }
        }
        impl<$($item: Literal),*> Literal for ($($item,)*) {
            fn write(&self, out: &mut String) {
                write_all(out, "(", &[$(&self.$index as &dyn Literal),*], |item, out| item.write(out), $close)
            }
        }
    )*};
}
tuples! {
    (",)"; 0 P A)
    (")"; 0 P A, 1 Q B)
    (")"; 0 P A, 1 Q B, 2 R C)
    (")"; 0 P A, 1 Q B, 2 R C, 3 S D)
    (")"; 0 P A, 1 Q B, 2 R C, 3 S D, 4 T E)
    (")"; 0 P A, 1 Q B, 2 R C, 3 S D, 4 T E, 5 U F)
    (")"; 0 P A, 1 Q B, 2 R C, 3 S D, 4 T E, 5 U F, 6 V G)
    (")"; 0 P A, 1 Q B, 2 R C, 3 S D, 4 T E, 5 U F, 6 V G, 7 W H)
}

fn write_all<I: IntoIterator>(out: &mut String, open: &str, items: I, write: impl Fn(I::Item, &mut String), close: &str) {
    out.push_str(open);
    for (index, item) in items.into_iter().enumerate() {
        out.push_str(if index > 0 { ", " } else { "" });
        write(item, out);
    }
    out.push_str(close);
}

impl<T: Literal> Literal for [T] {
    fn write(&self, out: &mut String) {
        write_all(out, "[", self, T::write, "]")
    }
}

impl Literal for () {
    fn write(&self, out: &mut String) {
        out.push_str("None")
    }
}

impl Literal for bool {
    fn write(&self, out: &mut String) {
        out.push_str(if *self { "True" } else { "False" })
    }
}

impl Literal for str {
    fn write(&self, out: &mut String) {
        out.push('\'');
        for letter in self.chars() {
            match letter {
                '\'' | '\\' | '\n' | '\r' | '\t' => out.extend(letter.escape_default()),
                _ => out.push(letter),
            }
        }
        out.push('\'');
    }
}

impl Literal for String {
    fn write(&self, out: &mut String) {
        self.as_str().write(out)
    }
}

impl Literal for char {
    fn write(&self, out: &mut String) {
        self.to_string().write(out)
    }
}

impl<T: Literal> Literal for Option<T> {
    fn write(&self, out: &mut String) {
        match self {
            Some(value) => value.write(out),
            None => ().write(out),
        }
    }
}

impl<T: Literal, E> Literal for Result<T, E> {
    fn write(&self, out: &mut String) {
        match self {
            Ok(value) => value.write(out),
            Err(_) => out.push_str("raises Err *"),
        }
    }
}

/// The panics that the language and its library cause, each with the exception that it counts as.
const ACCIDENTS: &[(&str, &str)] = &[
    ("out of bounds", "IndexError"),
    ("out of range for slice", "IndexError"),
    ("slice index starts at", "IndexError"),
    ("should be < len", "IndexError"),
    ("should be <= len", "IndexError"),
    ("is not a char boundary", "IndexError"),
    ("no entry found for key", "KeyError"),
    ("attempt to divide by zero", "ZeroDivisionError"),
    ("with a divisor of zero", "ZeroDivisionError"),
    ("with overflow", "OverflowError"),
    ("capacity overflow", "OverflowError"),
    ("not yet implemented", "NotImplementedError"),
    ("not implemented", "NotImplementedError"),
    ("`Option::unwrap()` on a `None`", "TypeError"),
    ("entered unreachable code", "AssertionError"),
];

/// Makes the call and exits, if this run is a call. `dispatch` gives the report of a function by its name.
pub fn serve(dispatch: fn(&str, &mut Input) -> Option<String>) {
    let call = match std::fs::read(".salto-call") {
        Ok(call) => call,
        Err(_) => return,
    };
    let outcome = std::panic::catch_unwind(|| {
        let mut input = Input(&call);
        let (name, _parameters, _result) = (input.line(), input.line(), input.line());
        dispatch(&name, &mut input).unwrap_or_else(|| "no such function".to_owned())
    });
    let report = outcome.unwrap_or_else(|panic| {
        let formatted = panic.downcast_ref::<String>().map(String::as_str);
        let message = formatted.or_else(|| panic.downcast_ref::<&str>().copied()).unwrap_or("");
        match ACCIDENTS.iter().find(|accident| message.contains(accident.0)) {
            Some(accident) => format!("raises panic {}: {}", accident.1, message),
            None => format!("raises panic *: {}", message),
        }
    });
    let _ = std::io::stdout().flush();
    std::process::exit(std::fs::write(".salto-result", report).is_err() as i32);
}
